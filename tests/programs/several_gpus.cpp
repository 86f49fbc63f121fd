// What programs do on a machine with two NVIDIA GPUs. Each scenario checks its own results.
#include <array>
#include <cstring>
#include <vector>

#include "tests/programs/client.hpp"

namespace {

using namespace client;

std::array<cl_device_id, 2> gpus;

// Leaves a context of both GPUs, and a queue on the second.
void take_second_gpu() {
    client::close();
    std::array<cl_platform_id, 8> platforms{};
    cl_uint count = 0;
    OK(clGetPlatformIDs(platforms.size(), platforms.data(), &count));
    for (cl_uint i = 0; i < count; ++i) {
        const auto vendor =
            ask<std::array<char, 100>>(clGetPlatformInfo, platforms[i], CL_PLATFORM_VENDOR);
        if (std::strstr(vendor.data(), "NVIDIA") != nullptr) platform = platforms[i];
    }
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 2, gpus.data(), &count));
    REQUIRE(count == 2 && gpus[0] != gpus[1]);
    const std::array<cl_context_properties, 3> properties{
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform), 0};
    context =
        clCreateContextFromType(properties.data(), CL_DEVICE_TYPE_GPU, nullptr, nullptr, nullptr);
    REQUIRE(ask<decltype(gpus)>(clGetContextInfo, context, CL_CONTEXT_DEVICES) == gpus);
    REQUIRE((ask<std::array<cl_context_properties, 3>>(clGetContextInfo, context,
                                                       CL_CONTEXT_PROPERTIES) == properties));
    device = gpus[1];
    queue = clCreateCommandQueue(context, device, 0, nullptr);
}

cl_program new_program(const char* source) {
    return clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
}

// The first int that the kernel k writes, or else the launch's error. It releases the program.
cl_int result_of(cl_program program, std::size_t items = 1, const std::size_t* group = nullptr,
                 cl_mem buffer = new_buffer()) {
    cl_kernel kernel = clCreateKernel(program, "k", nullptr);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    cl_int result =
        clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, group, 0, nullptr, nullptr);
    if (result == CL_SUCCESS) {
        OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof result, &result, 0, nullptr,
                               nullptr));
    }
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(buffer));
    OK(clReleaseProgram(program));
    return result;
}

cl_program built(const char* source, const char* options = "") {
    cl_program program = new_program(source);
    OK(clBuildProgram(program, 0, nullptr, options, nullptr, nullptr));
    return program;
}

constexpr const char* writes_value = "kernel void k(global int* out) { *out = VALUE; }";
constexpr const char* writes_group_size =
    "kernel void k(global int* out) { if (get_global_id(0) == 0) *out = get_local_size(0); }";

void second_gpu() {
    REQUIRE(ask<cl_platform_id>(clGetDeviceInfo, device, CL_DEVICE_PLATFORM) == platform);
    REQUIRE(ask<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_WARP_SIZE_NV) == 32);
    for (cl_device_id gpu : gpus) {
        cl_command_queue other = clCreateCommandQueue(context, gpu, 0, nullptr);
        REQUIRE(ask<cl_device_id>(clGetCommandQueueInfo, other, CL_QUEUE_DEVICE) == gpu);
        OK(clReleaseCommandQueue(other));
    }
    cl_program program = new_program(writes_value);
    cl_program notified = nullptr;
    const auto notify = [](cl_program done, void* out) { *static_cast<cl_program*>(out) = done; };
    OK(clBuildProgram(program, 2, gpus.data(),
                      "-cl-nv-verbose -D VALUE=42 -cl-nv-maxrregcount 32 -Werror", notify,
                      &notified));
    REQUIRE(notified == program);
    REQUIRE(ask<decltype(gpus)>(clGetProgramInfo, program, CL_PROGRAM_DEVICES) == gpus);

    auto* create =
        reinterpret_cast<cl_mem (*)(cl_context, cl_mem_flags, cl_ulong, size_t, void*, cl_int*)>(
            clGetExtensionFunctionAddressForPlatform(platform, "clCreateBufferNV"));
    REQUIRE(create != nullptr);
    REQUIRE(result_of(program, 1, nullptr, create(context, 0, 1, 64, nullptr, nullptr)) == 42);
}

void binaries() {
    cl_program program = built(writes_value, "-DVALUE=7");
    const auto sizes =
        ask<std::array<std::size_t, 2>>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    std::vector<unsigned char> first(sizes[0]);
    std::vector<unsigned char> second(sizes[1]);
    std::array<const unsigned char*, 2> both{first.data(), second.data()};
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof both, both.data(), nullptr));
    OK(clReleaseProgram(program));

    std::array<cl_int, 2> statuses{1, 1};
    const auto load = [&] {
        return clCreateProgramWithBinary(context, 2, gpus.data(), sizes.data(), both.data(),
                                         statuses.data(), nullptr);
    };
    program = load();
    REQUIRE(statuses[0] == CL_SUCCESS && statuses[1] == CL_SUCCESS);
    OK(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    REQUIRE(result_of(program) == 7);
    second.back() ^= 1;
    REQUIRE(load() == nullptr && statuses[0] == CL_SUCCESS && statuses[1] == CL_INVALID_BINARY);
}

void linking() {
    std::array parts{new_program("int f(void); kernel void k(global int* out) { *out = f(); }"),
                     new_program("int f(void) { return 9; }")};
    for (cl_program part : parts)
        OK(clCompileProgram(part, 2, gpus.data(), "", 0, nullptr, nullptr, nullptr, nullptr));
    cl_int status = CL_SUCCESS;
    const auto link = [&](cl_uint count) {
        return clLinkProgram(context, 0, nullptr, "", count, parts.data(), nullptr, nullptr,
                             &status);
    };
    REQUIRE(result_of(link(2)) == 9);
    cl_program failed = link(1);
    REQUIRE(status == CL_LINK_PROGRAM_FAILURE);
    std::array<char, 4096> log{};
    OK(clGetProgramBuildInfo(failed, device, CL_PROGRAM_BUILD_LOG, log.size(), log.data(),
                             nullptr));
    REQUIRE(std::strstr(log.data(), "undefined") != nullptr);
    for (cl_program program : {parts[0], parts[1], failed}) OK(clReleaseProgram(program));
}

// Prints what each GPU computes.
void builds_for_each_gpu() {
    cl_program program = new_program(writes_value);
    cl_command_queue other = clCreateCommandQueue(context, gpus[0], 0, nullptr);
    for (const auto& [gpu, options] :
         {std::pair(0, "-DVALUE=1"), {1, "-DVALUE=1"}, {1, "-DVALUE=2"}, {0, "-DVALUE=3"}}) {
        OK(clBuildProgram(program, 1, &gpus[gpu], options, nullptr, nullptr));
        for (int turn = 0; turn < 2; ++turn) {
            std::swap(queue, other);
            OK(clRetainProgram(program));
            std::printf("%d ", result_of(program));
        }
    }
    OK(clReleaseCommandQueue(other));
    OK(clReleaseProgram(program));
}

// The first GPU has no doubles, so it refuses the second build.
void rebuilds_for_one_gpu() {
    cl_program program = built(writes_value, "-DVALUE=1");
    REQUIRE(clBuildProgram(program, 0, nullptr, "-DVALUE=(double)2", nullptr, nullptr) ==
            CL_BUILD_PROGRAM_FAILURE);
    std::printf("%d", result_of(program));
}

// These need no particular machine, and print what they find.

void launch_group() {
    const std::size_t group = std::strtoul(argument, nullptr, 10);
    std::printf("%d\n", result_of(built(writes_group_size), 4096, group != 0 ? &group : nullptr));
}

void build_source() {
    cl_program program = new_program(argument);
    const cl_int status = clBuildProgram(program, 0, nullptr, "", nullptr, nullptr);
    std::array<char, 16384> log{};
    OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, log.size(), log.data(),
                             nullptr));
    std::printf("%d\n%s", status == CL_SUCCESS ? result_of(program) : status, log.data());
    if (status != CL_SUCCESS) OK(clReleaseProgram(program));
}

// As cl::Program does unless it is told otherwise.
void build_as_2_0() {
    std::printf("%d", result_of(built(writes_value, "-cl-std=CL2.0 -DVALUE=7")));
}

void sub_device() {
    const std::array<cl_device_partition_property, 4> scheme{CL_DEVICE_PARTITION_BY_COUNTS, 1};
    client::close();
    OK(clCreateSubDevices(device, scheme.data(), 1, &device, nullptr));
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueue(context, device, 0, nullptr);
    std::printf("%u %d\n", ask<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS),
                result_of(built(writes_value, "-DVALUE=7")));
    OK(clReleaseDevice(device));
}

// A sub-device runs what was built for its parent. With "alone" the context lacks the parent, and
// the build is for the devices that the context gives: on PoCL, that parent all the same.
void parents_build() {
    const std::array<cl_device_partition_property, 4> scheme{CL_DEVICE_PARTITION_BY_COUNTS, 1};
    client::close();
    std::array devices{device, device};
    OK(clCreateSubDevices(device, scheme.data(), 1, devices.data(), nullptr));
    const bool alone = std::strcmp(argument, "alone") == 0;
    context = clCreateContext(nullptr, alone ? 1 : 2, devices.data(), nullptr, nullptr, nullptr);
    queue = clCreateCommandQueue(context, devices[0], 0, nullptr);
    if (alone) device = ask<cl_device_id>(clGetContextInfo, context, CL_CONTEXT_DEVICES);
    cl_program program = new_program(writes_value);
    OK(clBuildProgram(program, 1, &device, "-DVALUE=7", nullptr, nullptr));
    std::printf("%d", result_of(program));
    OK(clReleaseDevice(devices[0]));
}

// Mistakes that NVIDIA's driver lets through.
void tolerated() {
    cl_mem buffer = new_buffer(4096);
    for (const cl_buffer_region region : {cl_buffer_region{4, 16}, cl_buffer_region{512, 8192}}) {
        cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
        if (part != nullptr) OK(clReleaseMemObject(part));
    }
    const cl_int pattern = 1;
    clEnqueueFillBuffer(queue, buffer, &pattern, sizeof pattern, 2, 8, 0, nullptr, nullptr);
    cl_event event = clCreateUserEvent(context, nullptr);
    for (int i = 0; i < 2; ++i) clSetUserEventStatus(event, CL_COMPLETE);
    OK(clReleaseEvent(event));
    const std::size_t over_kernel_limit = 512;
    REQUIRE(result_of(built(writes_group_size), 512, &over_kernel_limit, buffer) == 512);
}

template <void (*scenario)()>
void on_second_gpu() {
    take_second_gpu();
    scenario();
}

} // namespace

int main(int argc, char** argv) {
    return client::run(argc, argv,
                       {{"second-gpu", on_second_gpu<second_gpu>},
                        {"binaries", on_second_gpu<binaries>},
                        {"linking", on_second_gpu<linking>},
                        {"builds-for-each-gpu", on_second_gpu<builds_for_each_gpu>},
                        {"rebuilds-for-one-gpu", on_second_gpu<rebuilds_for_one_gpu>},
                        {"group", launch_group},
                        {"build", build_source},
                        {"2.0", build_as_2_0},
                        {"sub-device", sub_device},
                        {"parents-build", parents_build},
                        {"tolerated", tolerated}});
}
