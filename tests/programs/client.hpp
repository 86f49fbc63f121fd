// For test programs with several scenarios: PROGRAM SCENARIO [ARGUMENT].
#pragma once

#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

#include "core/api/opencl.hpp"

#define REQUIRE(condition) ((condition) ? (void)0 : client::give_up(#condition, __LINE__))
#define OK(status) REQUIRE((status) == CL_SUCCESS)

namespace client {

[[noreturn]] inline void give_up(const char* condition, int line) {
    std::fprintf(stderr, "line %d: not true: %s\n", line, condition);
    std::_Exit(1);
}

inline cl_platform_id platform;
inline cl_device_id device;
inline cl_context context;
inline cl_command_queue queue;
inline const char* argument = "";

inline cl_mem new_buffer(std::size_t size = 64) {
    std::string zeros(size, '\0');
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, zeros.data(), nullptr);
    REQUIRE(buffer != nullptr);
    return buffer;
}

// The kernel named k.
inline cl_kernel new_kernel(const char* source) {
    cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    OK(clBuildProgram(program, 1, &device, "", nullptr, nullptr));
    cl_kernel kernel = clCreateKernel(program, "k", nullptr);
    OK(clReleaseProgram(program));
    return kernel;
}

template <class T, class Query, class Handle>
T ask(Query query, Handle handle, cl_uint name) {
    T value{};
    OK(query(handle, name, sizeof value, &value, nullptr));
    return value;
}

// The first device of the first platform.
inline void open() {
    OK(clGetPlatformIDs(1, &platform, nullptr));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueue(context, device, 0, nullptr);
    REQUIRE(queue != nullptr);
}

inline void close() {
    OK(clReleaseCommandQueue(queue));
    OK(clReleaseContext(context));
}

inline int run(int argc, char** argv, const std::map<std::string, void (*)()>& scenarios) {
    REQUIRE(argc > 1 && scenarios.contains(argv[1]));
    if (argc > 2) argument = argv[2];
    open();
    scenarios.at(argv[1])();
    close();
    return 0;
}

} // namespace client
