// Programs that go to the limits of a device's memory, or past them.
#include <sys/resource.h>

#include <vector>

#include "tests/programs/client.hpp"

namespace {

using namespace client;

cl_ulong limit(cl_device_info name) { return ask<cl_ulong>(clGetDeviceInfo, device, name); }

void use_last_byte(cl_mem buffer, std::size_t size) {
    char byte = 0;
    OK(clEnqueueFillBuffer(queue, buffer, &byte, 1, 0, size, 0, nullptr, nullptr));
    OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, size - 1, 1, "x", 0, nullptr, nullptr));
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, size - 1, 1, &byte, 0, nullptr, nullptr));
    REQUIRE(byte == 'x');
}

void fill_the_device() {
    const std::size_t size = limit(CL_DEVICE_GLOBAL_MEM_SIZE) / 8;
    std::vector<cl_mem> buffers;
    cl_int status = CL_SUCCESS;
    while (cl_mem buffer = clCreateBuffer(context, 0, size, nullptr, &status)) {
        use_last_byte(buffer, size);
        buffers.push_back(buffer);
    }
    REQUIRE(buffers.size() == 8 && status == CL_MEM_OBJECT_ALLOCATION_FAILURE);
    REQUIRE(clSVMAlloc(context, 0, size, 0) == nullptr);

    // Its memory comes back though a command that the program never waited for uses it.
    OK(clEnqueueFillBuffer(queue, buffers[0], "x", 1, 0, 1, 0, nullptr, nullptr));
    OK(clReleaseMemObject(buffers[0]));
    void* shared = clSVMAlloc(context, 0, size, 0);
    REQUIRE(shared != nullptr);
    clSVMFree(context, shared);
    buffers[0] = clCreateBuffer(context, 0, size, nullptr, nullptr);
    for (cl_mem buffer : buffers) OK(clReleaseMemObject(buffer));

    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    REQUIRE(usage.ru_maxrss < 1 << 20); // In KiB.
}

// The rest are mistakes that NVIDIA's driver lets through.

void oversized_buffers() {
    const std::size_t size = limit(CL_DEVICE_MAX_MEM_ALLOC_SIZE) + 1;
    use_last_byte(clCreateBuffer(context, 0, size, nullptr, nullptr), size);

    cl_mem impossible = clCreateBuffer(context, 0, static_cast<std::size_t>(-4), nullptr, nullptr);
    REQUIRE(impossible != nullptr);
    REQUIRE(clEnqueueWriteBuffer(queue, impossible, CL_TRUE, 0, 1, "x", 0, nullptr, nullptr) ==
            CL_MEM_OBJECT_ALLOCATION_FAILURE);
    cl_kernel kernel = new_kernel("kernel void k(global int* p) { *p = 0; }");
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &impossible));
    REQUIRE(clEnqueueTask(queue, kernel, 0, nullptr, nullptr) == CL_MEM_OBJECT_ALLOCATION_FAILURE);
}

void overhanging_transfers() {
    std::string host = "........guard";
    cl_mem whole = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 8, host.data(), nullptr);
    const cl_buffer_region region{5, 8};
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
    OK(clEnqueueWriteBuffer(queue, part, CL_TRUE, 0, 3, "123", 0, nullptr, nullptr));
    REQUIRE(clEnqueueFillBuffer(queue, part, "x", 1, 0, 8, 0, nullptr, nullptr) ==
            CL_INVALID_VALUE);
    OK(clEnqueueFillBuffer(queue, whole, "ab", 2, 0, 3, 0, nullptr, nullptr));
    OK(clFinish(queue));
    REQUIRE(host == "aba..123guard");
}

} // namespace

int main(int argc, char** argv) {
    return run(argc, argv,
               {{"fill_the_device", fill_the_device},
                {"oversized_buffers", oversized_buffers},
                {"overhanging_transfers", overhanging_transfers}});
}
