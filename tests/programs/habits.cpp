// What real programs do, each in the way that they do it.
#include <array>
#include <atomic>
#include <thread>
#include <vector>

#include "tests/programs/client.hpp"

namespace {

using namespace client;

// The size first, then the value.
template <class T, class Query, class... Args>
std::vector<T> ask_list(Query query, Args... args) {
    std::size_t size = 0;
    OK(query(args..., 0, nullptr, &size));
    std::vector<T> list(size / sizeof(std::array<T, 1>));
    OK(query(args..., size, list.data(), nullptr));
    return list;
}

std::vector<cl_platform_id> platforms() {
    cl_uint count = 0;
    OK(clGetPlatformIDs(0, nullptr, &count));
    std::vector<cl_platform_id> all(count);
    OK(clGetPlatformIDs(count, all.data(), nullptr));
    return all;
}

std::vector<cl_device_id> devices(cl_device_type type, cl_platform_id of = platform) {
    cl_uint count = 0;
    if (clGetDeviceIDs(of, type, 0, nullptr, &count) == CL_DEVICE_NOT_FOUND) return {};
    std::vector<cl_device_id> all(count);
    OK(clGetDeviceIDs(of, type, count, all.data(), nullptr));
    return all;
}

std::string name_of(cl_device_id chosen) {
    std::array<char, 100> name{};
    OK(clGetDeviceInfo(chosen, CL_DEVICE_NAME, name.size(), name.data(), nullptr));
    return name.data();
}

void choose(cl_device_id chosen) { std::puts(name_of(chosen).c_str()); }

void nvidia_platform() {
    for (cl_platform_id each : platforms()) {
        std::array<char, 128> vendor{};
        OK(clGetPlatformInfo(each, CL_PLATFORM_VENDOR, vendor.size(), vendor.data(), nullptr));
        if (std::string(vendor.data()).find("NVIDIA") != std::string::npos)
            choose(devices(CL_DEVICE_TYPE_GPU, each).at(0));
    }
}

void second_gpu() { choose(devices(CL_DEVICE_TYPE_GPU).at(1)); }

void cpu_when_debugging() {
    choose(devices(*argument != '\0' ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU).at(0));
}

void gpu_or_else_cpu() {
    const auto gpus = devices(CL_DEVICE_TYPE_GPU);
    choose(gpus.empty() ? devices(CL_DEVICE_TYPE_CPU).at(0) : gpus[0]);
}

void named_with_images() {
    for (cl_platform_id each : platforms()) {
        for (cl_device_id found : devices(CL_DEVICE_TYPE_ALL, each)) {
            if (name_of(found).starts_with(argument) &&
                ask<cl_bool>(clGetDeviceInfo, found, CL_DEVICE_IMAGE_SUPPORT) != CL_FALSE)
                choose(found);
        }
    }
}

void gpu_context_per_platform() {
    for (cl_platform_id each : platforms()) {
        const std::array<cl_context_properties, 3> properties{
            CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(each), 0};
        cl_int status = CL_SUCCESS;
        cl_context made = clCreateContextFromType(properties.data(), CL_DEVICE_TYPE_GPU, nullptr,
                                                  nullptr, &status);
        if (status == CL_DEVICE_NOT_FOUND) continue;
        choose(ask_list<cl_device_id>(clGetContextInfo, made, CL_CONTEXT_DEVICES).at(0));
        OK(clReleaseContext(made));
    }
}

void error_callback() {
    const auto print = [](const char* errinfo, const void*, std::size_t, void*) {
        std::puts(errinfo);
    };
    cl_context watched =
        clCreateContextFromType(nullptr, CL_DEVICE_TYPE_DEFAULT, print, nullptr, nullptr);
    choose(ask<cl_device_id>(clGetContextInfo, watched, CL_CONTEXT_DEVICES));
    OK(clReleaseContext(watched));
}

// Builds the argument, and prints the log.
void spin_until_built() {
    static std::atomic<bool> built = false;
    cl_program program = clCreateProgramWithSource(context, 1, &argument, nullptr, nullptr);
    clBuildProgram(
        program, 0, nullptr, nullptr, [](cl_program, void*) { built = true; }, nullptr);
    while (!built) std::this_thread::yield();
    std::printf(
        "%d %s",
        ask_list<cl_build_status>(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS)
            .at(0),
        ask_list<char>(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG).data());
    OK(clReleaseProgram(program));
}

const char* const scaling = R"(
    typedef struct { char mode; float4 factor; } Settings;
    kernel void k(global float4* data, Settings settings, local float4* scratch) {
        scratch[get_local_id(0)] = settings.factor;
        data[get_global_id(0)] *= scratch[get_local_id(0)];
    })";

void launch_scaling(cl_kernel kernel) {
    const struct {
        cl_char mode;
        cl_float4 factor;
    } settings{};
    const std::size_t group =
        ask_list<std::size_t>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE)
            .at(0);
    cl_mem data = new_buffer(group * sizeof(cl_float4));
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &data));
    OK(clSetKernelArg(kernel, 1, sizeof settings, &settings));
    OK(clSetKernelArg(kernel, 2, group * sizeof(cl_float4), nullptr));
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &group, &group, 0, nullptr, nullptr));
    OK(clFinish(queue));
    OK(clReleaseMemObject(data));
    OK(clReleaseKernel(kernel));
    std::printf("groups of %zu\n", group);
}

void save_binary() {
    cl_kernel kernel = new_kernel(scaling);
    auto* program = ask<cl_program>(clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
    std::string binary(ask<std::size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), '\0');
    char* target = binary.data();
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof target, &target, nullptr));
    std::FILE* file = std::fopen(argument, "wb");
    REQUIRE(std::fwrite(target, binary.size(), 1, file) == 1 && std::fclose(file) == 0);
    launch_scaling(kernel);
}

void load_binary() {
    std::vector<unsigned char> binary(1 << 20);
    std::FILE* file = std::fopen(argument, "rb");
    const std::size_t size = std::fread(binary.data(), 1, binary.size(), file);
    std::fclose(file);
    const unsigned char* start = binary.data();
    cl_int status = CL_SUCCESS;
    cl_program program =
        clCreateProgramWithBinary(context, 1, &device, &size, &start, nullptr, &status);
    if (status == CL_INVALID_BINARY) return void(std::puts("invalid"));
    OK(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
    launch_scaling(clCreateKernel(program, "k", nullptr));
    OK(clReleaseProgram(program));
}

void timed_image_filter() {
    cl_image_format format{};
    OK(clGetSupportedImageFormats(context, CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE3D, 1, &format,
                                  nullptr));
    std::array<cl_float4, 64> pixels{};
    const std::array images{
        clCreateImage3D(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &format, 4, 4, 4, 0, 0,
                        pixels.data(), nullptr),
        clCreateImage2D(context, CL_MEM_WRITE_ONLY, &format, 4, 4, 0, nullptr, nullptr)};
    cl_sampler sampler =
        clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, nullptr);
    cl_kernel kernel =
        new_kernel("kernel void k(read_only image3d_t in, write_only image2d_t out, sampler_t s) {"
                   "  write_imagef(out, (int2)0, read_imagef(in, s, (int4)0)); }");
    for (cl_uint i = 0; i < 2; ++i) OK(clSetKernelArg(kernel, i, sizeof(cl_mem), &images.at(i)));
    OK(clSetKernelArg(kernel, 2, sizeof(cl_sampler), &sampler));
    cl_command_queue timed = clCreateCommandQueue(
        context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
        nullptr);
    cl_event done = nullptr;
    OK(clEnqueueTask(timed, kernel, 0, nullptr, &done));
    OK(clWaitForEvents(1, &done));
    if (ask<cl_ulong>(clGetEventProfilingInfo, done, CL_PROFILING_COMMAND_END) >
        ask<cl_ulong>(clGetEventProfilingInfo, done, CL_PROFILING_COMMAND_START))
        std::puts("took time");
    OK(clReleaseEvent(done));
    OK(clReleaseCommandQueue(timed));
    OK(clReleaseKernel(kernel));
    OK(clReleaseSampler(sampler));
    for (cl_mem image : images) OK(clReleaseMemObject(image));
}

void sub_group_sizes() {
    auto* query = reinterpret_cast<decltype(&clGetKernelSubGroupInfo)>(
        clGetExtensionFunctionAddressForPlatform(platform, "clGetKernelSubGroupInfoKHR"));
    cl_kernel kernel = new_kernel(argument);
    const std::size_t group = 256;
    for (const cl_uint name :
         {CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL})
        std::printf("%zu ",
                    ask_list<std::size_t>(query, kernel, device, name, sizeof group, &group).at(0));
    OK(clReleaseKernel(kernel));
}

void probe_for_sharing() {
    const std::string extensions =
        ask_list<char>(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS).data();
    for (const char* name : {"cl_khr_gl_sharing", "cl_intel_va_api_media_sharing"})
        REQUIRE(extensions.find(name) == std::string::npos);
    REQUIRE(clGetExtensionFunctionAddressForPlatform(
                platform, "clCreateFromVA_APIMediaSurfaceINTEL") == nullptr);
    std::puts("no sharing");
}

void careless_upload() {
    std::array<int, 20> keys{};
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof keys, keys.data(), nullptr);
    std::printf("%d\n", clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof keys, keys.data(), 0,
                                            nullptr, nullptr));
}

void leak_events_and_read_nothing() {
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(int), nullptr, nullptr);
    int value = -1;
    cl_event event = nullptr;
    for (int i = 0; i < 10'000; ++i)
        OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, nullptr,
                               &event));
    std::printf("%d\n", value);
}

} // namespace

int main(int argc, char** argv) {
    return run(argc, argv,
               {{"nvidia_platform", nvidia_platform},
                {"second_gpu", second_gpu},
                {"cpu_when_debugging", cpu_when_debugging},
                {"gpu_or_else_cpu", gpu_or_else_cpu},
                {"named_with_images", named_with_images},
                {"gpu_context_per_platform", gpu_context_per_platform},
                {"error_callback", error_callback},
                {"spin_until_built", spin_until_built},
                {"save_binary", save_binary},
                {"load_binary", load_binary},
                {"timed_image_filter", timed_image_filter},
                {"sub_group_sizes", sub_group_sizes},
                {"probe_for_sharing", probe_for_sharing},
                {"careless_upload", careless_upload},
                {"leak_events_and_read_nothing", leak_events_and_read_nothing}});
}
