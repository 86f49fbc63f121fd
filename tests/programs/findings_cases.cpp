// findings_cases CASE: mistakes whose delivery is tested. A comment marks each line that is
// expected.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <string>

#include <CL/opencl.hpp>

// Like those of the older cl.hpp, this wrapper has a frame of no fixed size.
namespace cl {
void upload_with_scratch(cl_context context, void* data, std::size_t scratch) {
    *static_cast<volatile char*>(__builtin_alloca(scratch + 1)) = 0;
    clCreateBuffer(context, CL_MEM_READ_WRITE, 1, data, nullptr);
}
} // namespace cl

namespace {

cl_context context;
cl_command_queue queue;
char host[80];

void upload_keys() {
    clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof host, host, nullptr); // plain
}

[[gnu::always_inline]] inline void inlined_upload() {
    clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof host, host, nullptr); // inlined
}

void through_wrapper() {
    const cl::Context wrapped(context, true);
    const cl::Buffer first(wrapped, CL_MEM_READ_WRITE, sizeof host, host);  // first wrapped
    const cl::Buffer second(wrapped, CL_MEM_READ_WRITE, sizeof host, host); // second wrapped
    cl::Buffer lost(wrapped, CL_MEM_READ_WRITE, sizeof host);               // wrapped leak
    lost() = nullptr;
}

void through_wrappers_often() {
    const cl::Context wrapped(context, true);
    for (std::size_t i = 0; i < 200; ++i) {
        const cl::Buffer each(wrapped, CL_MEM_READ_WRITE, sizeof host, host); // each pass
        if (i % 2 == 0) cl::Buffer(wrapped, CL_MEM_READ_WRITE, i + 1, host);  // even pass
        if (i % 4 == 0) cl::upload_with_scratch(context, host, i % 7 * 16);   // fourth pass
        if (i % 5 == 0) cl::upload_with_scratch(context, host, i % 3 * 16);   // fifth pass
    }
}

void write_with_events(int count) {
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof host, nullptr, nullptr);
    cl_event event = nullptr;
    for (int i = 0; i < count; ++i)
        clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 8, host, 0, nullptr, &event); // events
    clReleaseMemObject(buffer);
}

void build_markup() {
    const char* source = "#error <a href=\"x\">&]]> \x1b[31m \xff\n";
    cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    clBuildProgram(program, 0, nullptr, "-DX=\"<\xfe&\"", nullptr, nullptr);
    clReleaseProgram(program);
}

void repeat_in_child() {
    upload_keys();
    if (fork() == 0) {
        upload_keys();
        exit(0);
    }
    wait(nullptr);
}

} // namespace

int main(int /*argc*/, char** argv) {
    const std::string name = argv[1];
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    clGetPlatformIDs(1, &platform, nullptr);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    const auto notify = [](const char* text, const void*, size_t, void*) { puts(text); };
    context = clCreateContext(nullptr, 1, &device, notify, nullptr, nullptr);
    queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);

    for (int i = 0; i < 100 && (name == "repeat" || name == "crash"); ++i) upload_keys();
    if (name == "crash") raise(SIGKILL);
    if (name == "inlined") inlined_upload();
    if (name == "wrapper") through_wrapper();
    if (name == "often") through_wrappers_often();
    if (name == "markup") build_markup();
    if (name == "fork") repeat_in_child();
    if (name == "svm") clSVMAlloc(context, CL_MEM_READ_WRITE, 64, 0); // svm
    if (name == "kept" || name == "growth") return write_with_events(name == "kept" ? 1 : 50), 0;
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}
