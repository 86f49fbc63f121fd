// Each call comes from a wrapper's frame, so clshim has to unwind to find the user's line.
#include "tests/bench/job.hpp"

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

void client::wrapped_passes(std::size_t count) {
    const Job job;
    const cl::CommandQueue on(job.on, true);
    const cl::Buffer buffer(job.buffer, true);
    cl::Kernel kernel(job.kernel, true);
    std::array<char, 1024> host{};
    for (std::size_t pass = 0; pass < count; ++pass) {
        cl::Event event;
        OK(kernel.setArg(0, buffer));
        OK(kernel.setArg(1, 7));
        OK(on.enqueueNDRangeKernel(kernel, cl::NullRange, 1, cl::NullRange, nullptr, &event));
        OK(on.enqueueReadBuffer(buffer, CL_TRUE, 0, host.size(), host.data()));
    }
}
