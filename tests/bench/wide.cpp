// Whole jobs, each at two sizes, to show how their cost grows.
#include <thread>
#include <vector>

#include <benchmark/benchmark.h>

#include "tests/bench/job.hpp"

using namespace client;

namespace {

void live_buffers(std::size_t count) {
    std::vector<cl_mem> buffers(count);
    for (cl_mem& buffer : buffers) buffer = new_buffer();
    for (cl_mem buffer : buffers) OK(clReleaseMemObject(buffer));
}

void release_all(const std::vector<cl_event>& events) {
    for (cl_event event : events) OK(clReleaseEvent(event));
}

void live_events(std::size_t count) {
    const Job job;
    std::vector<cl_event> events(count);
    for (std::size_t i = 0; i < count; ++i) {
        job.launch(0, nullptr, &events[i]);
        // PoCL's time grows with the square of its backlog.
        if (i % 1000 == 999) OK(clFinish(job.on));
    }
    release_all(events);
}

void launches_behind_a_user_event(const Job& job, std::size_t count, bool chained) {
    cl_event gate = clCreateUserEvent(context, nullptr);
    std::vector<cl_event> events(count);
    for (std::size_t i = 0; i < count; ++i)
        job.launch(1, chained && i > 0 ? &events[i - 1] : &gate, &events[i]);
    OK(clEnqueueBarrierWithWaitList(job.on, count, events.data(), nullptr));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(job.on));
    release_all(events);
    OK(clReleaseEvent(gate));
}

void wait_list(std::size_t count) { launches_behind_a_user_event(Job(), count, false); }

void out_of_order(std::size_t count) {
    Job job;
    job.on = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, nullptr);
    launches_behind_a_user_event(job, count, true);
    OK(clReleaseCommandQueue(job.on));
}

void live_maps(std::size_t count) {
    constexpr std::size_t size = 64;
    cl_mem buffer = new_buffer(count * size);
    std::vector<void*> maps(count);
    for (std::size_t i = 0; i < count; ++i) {
        maps[i] = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, i * size, size, 0,
                                     nullptr, nullptr, nullptr);
    }
    for (void* map : maps) OK(clEnqueueUnmapMemObject(queue, buffer, map, 0, nullptr, nullptr));
    OK(clFinish(queue));
    OK(clReleaseMemObject(buffer));
}

void threads(std::size_t count) {
    const auto work = [](Job job) {
        job.on = clCreateCommandQueue(context, device, 0, nullptr);
        std::array<char, 1024> host{};
        for (int pass = 0; pass < 1000; ++pass) {
            cl_event event = nullptr;
            job.launch(0, nullptr, &event);
            job.read(host.data());
            OK(clReleaseEvent(event));
        }
        OK(clReleaseCommandQueue(job.on));
    };
    std::vector<std::jthread> all;
    while (all.size() < count) all.emplace_back([&] { work(Job()); });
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
WIDE(live_maps, 20'000);
WIDE(threads, 64);
WIDE(wrapped_passes, 50'000);
WIDE(source_lines, 50'000);
WIDE(buffer_megabytes, 1000);

} // namespace
