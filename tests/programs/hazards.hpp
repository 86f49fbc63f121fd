// For scenarios that make one mistake if their argument is "bug", and are correct otherwise.
#pragma once

#include <array>
#include <cstring>
#include <vector>

#include "tests/programs/client.hpp"

namespace client {

inline constexpr std::size_t bytes = 256;
using Bytes = std::array<char, bytes>;
using Events = std::vector<cl_event>;

inline bool bug() { return std::strcmp(argument, "bug") == 0; }

// Releases it at the end of its scope.
template <class Handle, cl_int (*release)(Handle)>
class Owned {
public:
    Owned(Handle handle) : handle_(handle) { REQUIRE(handle != nullptr); }
    Owned(const Owned&) = delete;
    ~Owned() { OK(release(handle_)); }
    operator Handle() const { return handle_; }

private:
    Handle handle_;
};
using Buffer = Owned<cl_mem, clReleaseMemObject>;
using Queue = Owned<cl_command_queue, clReleaseCommandQueue>;
using Event = Owned<cl_event, clReleaseEvent>;
using Kernel = Owned<cl_kernel, clReleaseKernel>;

inline cl_mem create(cl_mem_flags flags = 0, void* host = nullptr, std::size_t size = bytes) {
    return clCreateBuffer(context, flags, size, host, nullptr);
}

inline cl_command_queue new_queue(cl_command_queue_properties properties = 0) {
    return clCreateCommandQueue(context, device, properties, nullptr);
}

inline cl_command_queue out_of_order() { return new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE); }
inline cl_event user_event() { return clCreateUserEvent(context, nullptr); }
inline const cl_event* list(const Events& events) {
    return events.empty() ? nullptr : events.data();
}
inline void wait(cl_event event) { OK(clWaitForEvents(1, &event)); }

inline cl_event fill(cl_command_queue on, cl_mem buffer, const Events& after = {},
                     std::size_t offset = 0, std::size_t size = bytes) {
    cl_event event = nullptr;
    OK(clEnqueueFillBuffer(on, buffer, "x", 1, offset, size, after.size(), list(after), &event));
    OK(clFlush(on));
    return event;
}

inline void read(cl_command_queue on, cl_mem buffer, const Events& after = {},
                 std::size_t offset = 0, std::size_t size = bytes) {
    std::vector<char> out(size);
    OK(clEnqueueReadBuffer(on, buffer, CL_TRUE, offset, size, out.data(), after.size(), list(after),
                           nullptr));
}

inline char* map(cl_mem buffer, cl_map_flags flags, std::size_t offset = 0,
                 std::size_t size = bytes) {
    void* mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, offset, size, 0, nullptr,
                                      nullptr, nullptr);
    REQUIRE(mapped != nullptr);
    return static_cast<char*>(mapped);
}

inline void unmap(cl_mem buffer, void* mapped) {
    OK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr));
    OK(clFinish(queue));
}

inline cl_kernel copier(cl_mem in, cl_mem out) {
    cl_kernel kernel = new_kernel("kernel void k(global const char* in, global char* out) {"
                                  "    out[get_global_id(0)] = in[get_global_id(0)];"
                                  "}");
    OK(clSetKernelArg(kernel, 0, sizeof in, &in));
    OK(clSetKernelArg(kernel, 1, sizeof out, &out));
    return kernel;
}

inline void launch(cl_command_queue on, cl_kernel kernel, std::size_t offset = 0,
                   std::size_t size = bytes) {
    OK(clEnqueueNDRangeKernel(on, kernel, 1, &offset, &size, nullptr, 0, nullptr, nullptr));
    OK(clFlush(on));
}

} // namespace client

#define SCENARIO(name)                                                                             \
    { #name, client::name }
