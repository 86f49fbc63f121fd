// Programs whose traces have something to tell.
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>
#include <vector>

#include "tests/programs/client.hpp"

namespace story {

using namespace client;

const char* const source = "kernel void k(global int* data, int rounds) {"
                           "  for (int i = 0; i < rounds; ++i) data[0] = data[0] * 3 + i; }";

void set_arguments(cl_kernel kernel, cl_mem buffer, int rounds) {
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    OK(clSetKernelArg(kernel, 1, sizeof rounds, &rounds));
}

void launch(cl_kernel kernel, cl_event* event = nullptr, cl_command_queue on = queue) {
    const std::size_t one = 1;
    OK(clEnqueueNDRangeKernel(on, kernel, 1, nullptr, &one, nullptr, 0, nullptr, event));
}

void read_back(cl_mem buffer) {
    int value = 0;
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr));
}

void loop() {
    cl_kernel kernel = new_kernel(source);
    cl_mem buffer = new_buffer();
    for (int pass = 0, passes = std::atoi(argument); pass < passes; ++pass) {
        set_arguments(kernel, buffer, pass);
        launch(kernel);
        read_back(buffer);
    }
    OK(clReleaseMemObject(buffer));
    OK(clReleaseKernel(kernel));
}

void mistake_and_loop() {
    REQUIRE(clCreateBuffer(context, 0, 0, nullptr, nullptr) == nullptr);
    loop();
}

// Prints how long each launch took, by the program's own profiling.
void profiled() {
    cl_command_queue own =
        clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, nullptr);
    cl_kernel kernel = new_kernel(source);
    cl_mem buffer = new_buffer();
    std::array<cl_event, 200> events{};
    for (std::size_t i = 0; i < events.size(); ++i) {
        set_arguments(kernel, buffer, 100 * static_cast<int>(i));
        launch(kernel, &events[i], own);
    }
    OK(clFinish(own));
    for (cl_event event : events) {
        std::printf("%lu\n",
                    ask<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END) -
                        ask<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START));
        OK(clReleaseEvent(event));
    }
    OK(clReleaseMemObject(buffer));
    OK(clReleaseKernel(kernel));
    OK(clReleaseCommandQueue(own));
}

void print_queue(cl_command_queue asked) {
    std::array<cl_queue_properties, 3> list{};
    std::size_t size = 0;
    const cl_int status =
        clGetCommandQueueInfo(asked, CL_QUEUE_PROPERTIES_ARRAY, sizeof list, list.data(), &size);
    std::printf("flags %lu, list %d %zu %lu %lu\n",
                ask<cl_ulong>(clGetCommandQueueInfo, asked, CL_QUEUE_PROPERTIES), status, size,
                list[0], list[1]);

    // While it waits, the driver's own references to the event do not change.
    cl_event gate = clCreateUserEvent(context, nullptr);
    cl_event event = nullptr;
    OK(clEnqueueMarkerWithWaitList(asked, 1, &gate, &event));
    std::printf("references %u\n", ask<cl_uint>(clGetEventInfo, event, CL_EVENT_REFERENCE_COUNT));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(asked));
    cl_ulong time = 0;
    std::printf(
        "profiling %d, marker %d\n",
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr),
        clEnqueueMarker(asked, nullptr));
    OK(clReleaseEvent(event));
    OK(clReleaseEvent(gate));
}

// Prints all that might give profiling away.
void inquisitive() {
    print_queue(queue);
    const std::array<std::array<cl_queue_properties, 3>, 3> lists{
        {{0}, {CL_QUEUE_PROPERTIES, 0}, {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE}}};
    for (const auto* list : {lists[0].data(), lists[1].data(), lists[2].data(),
                             static_cast<const cl_queue_properties*>(nullptr)}) {
        cl_command_queue made = clCreateCommandQueueWithProperties(context, device, list, nullptr);
        print_queue(made);
        OK(clReleaseCommandQueue(made));
    }
    // With no call that waits, only the driver's own references may be left, and those go.
    OK(clEnqueueMarkerWithWaitList(queue, 0, nullptr, nullptr));
    OK(clFlush(queue));
    while (ask<cl_uint>(clGetCommandQueueInfo, queue, CL_QUEUE_REFERENCE_COUNT) > 2) usleep(1000);
}

// It releases a queue whose command cannot run yet, and ends without an OpenCL call that waits.
void impatient() {
    static std::atomic<bool> destroyed;
    cl_context own = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    OK(clSetContextDestructorCallback(
        own, [](cl_context, void*) { destroyed = true; }, nullptr));
    cl_command_queue brief = clCreateCommandQueue(own, device, 0, nullptr);
    cl_event gate = clCreateUserEvent(own, nullptr);
    OK(clEnqueueBarrierWithWaitList(brief, 1, &gate, nullptr));
    OK(clReleaseCommandQueue(brief));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clReleaseEvent(gate));
    OK(clReleaseContext(own));
    while (!destroyed) usleep(1000);

    static std::atomic<bool> ran;
    cl_event event = nullptr;
    OK(clEnqueueMarkerWithWaitList(queue, 0, nullptr, &event));
    OK(clSetEventCallback(
        event, CL_COMPLETE, [](cl_event, cl_int, void*) { ran = true; }, nullptr));
    OK(clFlush(queue));
    while (!ran) usleep(1000);
    std::exit(0);
}

void wasteful() {
    OK(clReleaseKernel(new_kernel(source)));
    cl_kernel kernel = new_kernel(source);
    cl_mem kept = new_buffer(1000);
    for (int pass = 0; pass < 20; ++pass) {
        cl_mem scratch = new_buffer(4096);
        set_arguments(kernel, scratch, 1);
        launch(kernel);
        OK(clFinish(queue));
        OK(clReleaseMemObject(scratch));
    }
    set_arguments(kernel, kept, 1);
    launch(kernel);
    read_back(kept);
    for (int tries = 0; tries < 3; ++tries)
        REQUIRE(clCreateBuffer(context, 0, 0, nullptr, nullptr) == nullptr);
    OK(clReleaseKernel(kernel));
}

// A sub-buffer keeps its buffer, and so 1024 bytes are still held beside the image's 512.
void memory() {
    cl_mem buffer = new_buffer(1024);
    const cl_buffer_region half{0, 512};
    cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &half, nullptr);
    OK(clReleaseMemObject(buffer));
    const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
    cl_mem image = clCreateImage2D(context, 0, &format, 16, 8, 0, nullptr, nullptr);
    const std::array<std::size_t, 3> origin{};
    const std::array<std::size_t, 3> region{4, 2, 1};
    OK(clEnqueueWriteImage(queue, image, CL_TRUE, origin.data(), region.data(), 0, 0, source, 0,
                           nullptr, nullptr));
    OK(clReleaseMemObject(part));
    OK(clReleaseMemObject(image));
}

// The argument goes into a source, its options, its log and a kernel's name.
void quoting() {
    const std::string text = std::string("#error ") + argument + '\n';
    const char* start = text.c_str();
    cl_program program = clCreateProgramWithSource(context, 1, &start, nullptr, nullptr);
    REQUIRE(clBuildProgram(program, 0, nullptr, "-DONE=1", nullptr, nullptr) != CL_SUCCESS);
    clBuildProgram(program, 0, nullptr, argument, nullptr, nullptr);
    clCreateKernel(program, argument, nullptr);
    OK(clReleaseProgram(program));
}

void race(std::size_t size) {
    std::vector<char> host(size);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, size, host.data(), nullptr);
    REQUIRE(ask<void*>(clGetMemObjectInfo, buffer, CL_MEM_HOST_PTR) == host.data());
    std::atomic<int> called = 0;
    for (int pass = 0; pass < 10; ++pass) {
        cl_event event = nullptr;
        OK(clEnqueueFillBuffer(queue, buffer, &pass, sizeof pass, 0, size, 0, nullptr, &event));
        const auto count = [](cl_event, cl_int, void* calls) {
            ++*static_cast<std::atomic<int>*>(calls);
        };
        OK(clSetEventCallback(event, CL_COMPLETE, count, &called));
        OK(clFlush(queue));
        while (ask<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) != CL_COMPLETE)
            usleep(10);
        OK(clReleaseEvent(event));
    }
    while (called < 10) usleep(100);
    OK(clReleaseMemObject(buffer));
}

void racing() {
    const std::jthread first(race, 1 << 10);
    const std::jthread second(race, 1 << 20);
}

void crowd() {
    for (int i = std::atoi(argument); i > 0; --i) {
        std::jthread([] { OK(clFlush(queue)); }).join();
        if (fork() == 0) _exit(clFinish(queue));
        wait(nullptr);
    }
}

// It stays inside a call until the file that the argument names is there, and then dies in it.
void stuck() {
    for (int i = 0; i < 100'000; ++i) OK(clFlush(queue));
    cl_mem buffer = new_buffer();
    const auto hang = [](cl_mem, void*) {
        while (access(argument, F_OK) != 0) usleep(1000);
        std::raise(SIGKILL);
    };
    OK(clSetMemObjectDestructorCallback(buffer, hang, nullptr));
    clReleaseMemObject(buffer);
}

} // namespace story

int main(int argc, char** argv) {
    using namespace story;
    return run(argc, argv,
               {{"loop", loop},
                {"mistake_and_loop", mistake_and_loop},
                {"profiled", profiled},
                {"inquisitive", inquisitive},
                {"impatient", impatient},
                {"wasteful", wasteful},
                {"memory", memory},
                {"quoting", quoting},
                {"racing", racing},
                {"crowd", crowd},
                {"stuck", stuck}});
}
