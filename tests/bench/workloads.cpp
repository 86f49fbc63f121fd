// What scripts/bench.py times, bare and under each tool. It is an ordinary OpenCL program.
#include <chrono>
#include <cstring>
#include <vector>

#include <benchmark/benchmark.h>

#include "tests/bench/job.hpp"

#include <CL/cl_icd.h>

using namespace client;

namespace {

constexpr int cheap_calls = 1'000'000;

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

// A GPU's launches differ more from one process to the next than a tracer changes them. So batches
// take turns with batches that go straight to the driver, through the table that its handles point
// to. The time is that of the first kind, and `direct` that of the second.
void paired_launch(benchmark::State& state) {
    const Job job;
    constexpr int batch = 500;
    const auto time_batch = [&](decltype(&clEnqueueNDRangeKernel) launch) {
        const auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < batch; ++i)
            OK(launch(queue, job.kernel, 1, nullptr, &one, nullptr, 0, nullptr, nullptr));
        OK(clFinish(queue));
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start) / batch;
    };
    const auto direct = (*reinterpret_cast<cl_icd_dispatch**>(queue))->clEnqueueNDRangeKernel;
    state.counters["direct"] = {0, benchmark::Counter::kAvgIterations};
    for ([[maybe_unused]] auto pass : state) {
        state.SetIterationTime(time_batch(clEnqueueNDRangeKernel).count());
        state.counters["direct"].value += time_batch(direct).count() * 1e9;
    }
}
BENCHMARK(paired_launch)->Iterations(200)->UseManualTime();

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

} // namespace

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    open();
    benchmark::AddCustomContext(
        "device", ask<std::array<char, 256>>(clGetDeviceInfo, device, CL_DEVICE_NAME).data());
    benchmark::RunSpecifiedBenchmarks();
    close();
}
