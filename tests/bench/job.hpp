// A tiny kernel and its buffer, which the workloads share.
#pragma once

#include "tests/programs/client.hpp"

namespace client {

inline constexpr const char* source =
    "kernel void k(global int* out, int n) { out[get_global_id(0)] = n; }";
inline constexpr std::size_t one = 1;

struct Job {
    cl_kernel kernel = new_kernel(source);
    cl_mem buffer = new_buffer(1024);
    cl_command_queue on = queue;

    Job() {
        set_buffer();
        set_scalar(0);
        launch();
        OK(clFinish(on));
    }
    ~Job() {
        OK(clReleaseKernel(kernel));
        OK(clReleaseMemObject(buffer));
    }
    void set_buffer() const { OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer)); }
    void set_scalar(int value) const { OK(clSetKernelArg(kernel, 1, sizeof value, &value)); }
    void launch(cl_uint waits = 0, const cl_event* list = nullptr,
                cl_event* event = nullptr) const {
        OK(clEnqueueNDRangeKernel(on, kernel, 1, nullptr, &one, nullptr, waits, list, event));
    }
    void read(void* into) const {
        OK(clEnqueueReadBuffer(on, buffer, CL_TRUE, 0, 1024, into, 0, nullptr, nullptr));
    }
};

// Through opencl.hpp, in a build without optimisation.
void wrapped_passes(std::size_t count);

} // namespace client
