// What scripts/bench.py times, bare and under each tool. It is an ordinary OpenCL program.
#include <cstring>
#include <vector>

#include <benchmark/benchmark.h>

#include "tests/programs/client.hpp"

using namespace client;

namespace {

constexpr const char* source =
    "kernel void k(global int* out, int n) { out[get_global_id(0)] = n; }";
constexpr std::size_t one = 1;
constexpr int cheap_calls = 1'000'000;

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

void set_scalar(benchmark::State& state) {
    const Job job;
    for (int value = 0; [[maybe_unused]] auto pass : state) job.set_scalar(++value);
}
BENCHMARK(set_scalar)->Iterations(cheap_calls)->Threads(1)->Threads(2);

void set_buffer(benchmark::State& state) {
    const Job job;
    for ([[maybe_unused]] auto pass : state) job.set_buffer();
}
BENCHMARK(set_buffer)->Iterations(cheap_calls)->Threads(1)->Threads(2);

void mem_info(benchmark::State& state) {
    const Job job;
    for ([[maybe_unused]] auto pass : state)
        ask<std::size_t>(clGetMemObjectInfo, job.buffer, CL_MEM_SIZE);
}
BENCHMARK(mem_info)->Iterations(cheap_calls)->Threads(1)->Threads(2);

void tiny_launch(benchmark::State& state) {
    const Job job;
    for (int count = 0; [[maybe_unused]] auto pass : state) {
        job.launch();
        if (++count % 1000 == 0) OK(clFinish(queue));
    }
}
BENCHMARK(tiny_launch)->Iterations(50'000);

// The least that any tool has to add to tiny_launch in order to time it.
void self_timed_launch(benchmark::State& state) {
    Job job;
    job.on = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, nullptr);
    std::vector<cl_event> events;
    for ([[maybe_unused]] auto pass : state) {
        job.launch(0, nullptr, &events.emplace_back());
        if (events.size() < 1000) continue;
        OK(clFinish(job.on));
        for (cl_event event : events) {
            ask<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START);
            ask<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END);
            OK(clReleaseEvent(event));
        }
        events.clear();
    }
    OK(clReleaseCommandQueue(job.on));
}
BENCHMARK(self_timed_launch)->Iterations(50'000);

void write_launch_read(benchmark::State& state) {
    const Job job;
    std::vector<char> host(1024);
    // The first read on the mock prints a note, with its source line.
    job.read(host.data());
    for ([[maybe_unused]] auto pass : state) {
        OK(clEnqueueWriteBuffer(queue, job.buffer, CL_FALSE, 0, host.size(), host.data(), 0,
                                nullptr, nullptr));
        job.launch();
        job.read(host.data());
    }
}
BENCHMARK(write_launch_read)->Iterations(20'000);

// Four calls a pass.
void arguments_launch_read(benchmark::State& state) {
    const Job job;
    std::vector<char> host(1024);
    for (int value = 0; [[maybe_unused]] auto pass : state) {
        job.set_buffer();
        job.set_scalar(++value);
        job.launch();
        job.read(host.data());
    }
}
BENCHMARK(arguments_launch_read)->Iterations(25'000);

struct Large {
    static constexpr std::size_t size = std::size_t{256} << 20;
    std::vector<char> from = std::vector<char>(size, 1);
    std::vector<char> to = from;
    cl_mem source = new_buffer(size);
    cl_mem target = new_buffer(size);
};

void large(benchmark::State& state, cl_int (*step)(Large&)) {
    Large data;
    OK(step(data));
    for ([[maybe_unused]] auto pass : state) {
        OK(step(data));
        OK(clFinish(queue));
    }
    OK(clReleaseMemObject(data.source));
    OK(clReleaseMemObject(data.target));
}

#define LARGE(name, ...)                                                                           \
    BENCHMARK_CAPTURE(large, name, [](Large& d) -> cl_int { return __VA_ARGS__; })->Iterations(5)
constexpr int fill_pattern = 0x01020304;
LARGE(memcpy, std::memcpy(d.to.data(), d.from.data(), d.size) == nullptr);
LARGE(memset, std::memset(d.to.data(), 7, d.size) == nullptr);
LARGE(read,
      clEnqueueReadBuffer(queue, d.source, CL_TRUE, 0, d.size, d.to.data(), 0, nullptr, nullptr));
LARGE(write, clEnqueueWriteBuffer(queue, d.target, CL_TRUE, 0, d.size, d.from.data(), 0, nullptr,
                                  nullptr));
LARGE(copy, clEnqueueCopyBuffer(queue, d.source, d.target, 0, 0, d.size, 0, nullptr, nullptr));
LARGE(fill, clEnqueueFillBuffer(queue, d.target, &fill_pattern, sizeof fill_pattern, 0, d.size, 0,
                                nullptr, nullptr));

// Each of the rest does a whole job of the given size, to show how its cost grows.

void live_buffers(std::size_t count) {
    std::vector<cl_mem> buffers(count);
    for (cl_mem& buffer : buffers) buffer = new_buffer();
    for (cl_mem buffer : buffers) OK(clReleaseMemObject(buffer));
}

void launches_with_events(const Job& job, std::size_t count, bool chained, cl_event gate) {
    std::vector<cl_event> events(count);
    for (std::size_t i = 0; i < count; ++i)
        job.launch(gate != nullptr ? 1 : 0,
                   gate == nullptr    ? nullptr
                   : chained && i > 0 ? &events[i - 1]
                                      : &gate,
                   &events[i]);
    OK(clEnqueueBarrierWithWaitList(job.on, count, events.data(), nullptr));
    if (gate != nullptr) OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(job.on));
    for (cl_event event : events) OK(clReleaseEvent(event));
    if (gate != nullptr) OK(clReleaseEvent(gate));
}

void live_events(std::size_t count) { launches_with_events(Job(), count, false, nullptr); }

void wait_list(std::size_t count) {
    launches_with_events(Job(), count, false, clCreateUserEvent(context, nullptr));
}

void out_of_order(std::size_t count) {
    Job job;
    job.on = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, nullptr);
    launches_with_events(job, count, true, clCreateUserEvent(context, nullptr));
    OK(clReleaseCommandQueue(job.on));
}

void source_lines(std::size_t count) {
    std::string text = source;
    for (std::size_t i = 0; i < count; ++i)
        text += "\nint f" + std::to_string(i) + "(int x) { return x * x + 1; }";
    OK(clReleaseKernel(new_kernel(text.c_str())));
}

void buffer_megabytes(std::size_t count) {
    std::vector<char> host(count << 20);
    cl_mem buffer = new_buffer(host.size());
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, host.size(), host.data(), 0, nullptr,
                           nullptr));
    OK(clReleaseMemObject(buffer));
}

void wide(benchmark::State& state, void (*job)(std::size_t)) {
    const Job warm_up;
    for ([[maybe_unused]] auto pass : state) job(static_cast<std::size_t>(state.range(0)));
}

#define WIDE(job, size)                                                                            \
    BENCHMARK_CAPTURE(wide, job, job)->Arg((size) / 10)->Arg(size)->Iterations(1)
WIDE(live_buffers, 1'000'000);
WIDE(live_events, 1'000'000);
WIDE(wait_list, 10'000);
WIDE(out_of_order, 10'000);
WIDE(source_lines, 50'000);
WIDE(buffer_megabytes, 1000);

} // namespace

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    open();
    benchmark::AddCustomContext(
        "device", ask<std::array<char, 256>>(clGetDeviceInfo, device, CL_DEVICE_NAME).data());
    benchmark::RunSpecifiedBenchmarks();
    close();
}
