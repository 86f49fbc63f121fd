// Ways of waiting for commands. The stale_* ones are mistakes that only a late schedule shows; all
// the others are correct, and have to end under any schedule.
#include <atomic>
#include <thread>
#include <vector>

#include "tests/programs/client.hpp"

namespace {

using namespace client;

std::atomic<bool> signalled = false;

void give_signal(cl_event /*event*/, cl_int /*status*/, void* /*data*/) { signalled = true; }

void spin() {
    while (!signalled) std::this_thread::yield();
}

cl_command_queue new_queue(cl_command_queue_properties properties = 0) {
    return clCreateCommandQueue(context, device, properties, nullptr);
}

cl_int status_of(cl_event event) {
    return ask<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

// Fills a byte with 'x' and reads it into `target`, without waiting.
cl_event start_read(char& target, cl_command_queue in = queue) {
    cl_mem buffer = new_buffer(1);
    cl_event filled = nullptr;
    cl_event read = nullptr;
    OK(clEnqueueFillBuffer(in, buffer, "x", 1, 0, 1, 0, nullptr, &filled));
    OK(clEnqueueReadBuffer(in, buffer, CL_FALSE, 0, 1, &target, 1, &filled, &read));
    OK(clReleaseEvent(filled));
    OK(clReleaseMemObject(buffer));
    return read;
}

char result = '-';
char other_result = '-';

void show() { std::printf("%c\n", result); }

void stale_without_a_wait() {
    start_read(result);
    show();
}

void stale_after_the_wrong_event() {
    cl_event earlier = start_read(other_result);
    start_read(result);
    OK(clWaitForEvents(1, &earlier));
    show();
}

void stale_after_the_wrong_queue() {
    start_read(result, new_queue());
    OK(clFinish(queue));
    show();
}

void stale_after_one_look() {
    status_of(start_read(result));
    show();
}

void poll_status() {
    cl_event read = start_read(result);
    while (status_of(read) != CL_COMPLETE) std::this_thread::yield();
    show();
}

void callback_then_flush() {
    OK(clSetEventCallback(start_read(result), CL_COMPLETE, give_signal, nullptr));
    OK(clFlush(queue));
    spin();
    show();
}

void callback_after_an_implicit_flush() {
    cl_event earlier = start_read(other_result);
    cl_event read = start_read(result);
    OK(clWaitForEvents(1, &earlier));
    OK(clSetEventCallback(read, CL_COMPLETE, give_signal, nullptr));
    spin();
    show();
}

void release_queue() {
    cl_command_queue own = new_queue();
    OK(clSetEventCallback(start_read(result, own), CL_COMPLETE, give_signal, nullptr));
    OK(clReleaseCommandQueue(own));
    spin();
    show();
}

void across_queues() {
    cl_event read = start_read(result, new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
    OK(clEnqueueBarrierWithWaitList(queue, 1, &read, nullptr));
    OK(clFinish(queue));
    show();
}

void user_event_from_a_callback() {
    cl_event gate = clCreateUserEvent(context, nullptr);
    const auto open_gate = [](cl_event, cl_int, void* data) {
        OK(clSetUserEventStatus(static_cast<cl_event>(data), CL_COMPLETE));
    };
    cl_command_queue any_order = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    OK(clSetEventCallback(start_read(result, any_order), CL_COMPLETE, open_gate, gate));
    cl_event gated = nullptr;
    OK(clEnqueueMarkerWithWaitList(any_order, 1, &gate, &gated));
    OK(clWaitForEvents(1, &gated));
    show();
}

std::atomic<bool> stopping = false;

void start_next(cl_event done, cl_int /*status*/, void* /*data*/) {
    if (done != nullptr) OK(clReleaseEvent(done));
    if (stopping) return give_signal(nullptr, 0, nullptr);
    cl_event next = nullptr;
    OK(clEnqueueMarkerWithWaitList(queue, 0, nullptr, &next));
    OK(clSetEventCallback(next, CL_COMPLETE, start_next, nullptr));
    OK(clFlush(queue));
}

// Each callback starts the next command, until the main thread stops them.
void endless_callbacks() {
    start_next(nullptr, 0, nullptr);
    stopping = true;
    spin();
    poll_status();
}

// Threads share a queue, and wait in different ways for commands that any of them may run.
void many_threads() {
    cl_command_queue any_order = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    const auto work = [any_order] {
        for (int i = 0; i < 200; ++i) {
            char byte = '-';
            cl_event read = start_read(byte, i % 2 == 0 ? queue : any_order);
            OK(clSetEventCallback(read, CL_COMPLETE, give_signal, nullptr));
            OK(clEnqueueBarrierWithWaitList(any_order, 1, &read, nullptr));
            OK(i % 3 == 0 ? clFinish(any_order) : clWaitForEvents(1, &read));
            REQUIRE(byte == 'x');
            OK(clReleaseEvent(read));
        }
    };
    std::vector<std::jthread> threads(8);
    for (std::jthread& thread : threads) thread = std::jthread(work);
    threads.clear();
    OK(clReleaseCommandQueue(any_order));
    poll_status();
}

// A chain far too long for recursion, and a wait list of all of its events.
void long_chain() {
    cl_command_queue any_order = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    std::vector<cl_event> events(*argument != '\0' ? std::stoul(argument) : 50'000);
    events[0] = clCreateUserEvent(context, nullptr);
    for (std::size_t i = 1; i < events.size(); ++i)
        OK(clEnqueueMarkerWithWaitList(any_order, 1, &events[i - 1], &events[i]));
    OK(clEnqueueBarrierWithWaitList(queue, events.size(), events.data(), nullptr));
    start_read(result);
    OK(clSetUserEventStatus(events[0], CL_COMPLETE));
    OK(clFinish(queue));
    for (cl_event event : events) OK(clReleaseEvent(event));
    show();
}

} // namespace

int main(int argc, char** argv) {
    return run(argc, argv,
               {{"stale_without_a_wait", stale_without_a_wait},
                {"stale_after_the_wrong_event", stale_after_the_wrong_event},
                {"stale_after_the_wrong_queue", stale_after_the_wrong_queue},
                {"stale_after_one_look", stale_after_one_look},
                {"poll_status", poll_status},
                {"callback_then_flush", callback_then_flush},
                {"callback_after_an_implicit_flush", callback_after_an_implicit_flush},
                {"release_queue", release_queue},
                {"across_queues", across_queues},
                {"user_event_from_a_callback", user_event_from_a_callback},
                {"endless_callbacks", endless_callbacks},
                {"many_threads", many_threads},
                {"long_chain", long_chain}});
}
