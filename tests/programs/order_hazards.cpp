// Races and endless waits, each with its correct twin.
#include <malloc.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "tests/programs/hazards.hpp"

namespace client {
namespace {

// Fills on one queue and reads on another; `order` is what the correct twin does in between.
void fill_and_read(void (*order)(cl_command_queue writer, cl_event filled)) {
    const Buffer buffer = new_buffer(bytes);
    const Queue writer = new_queue(CL_QUEUE_PROFILING_ENABLE);
    const Event filled = fill(writer, buffer);
    if (!bug()) order(writer, filled);
    read(queue, buffer);
    OK(clFinish(writer));
}

void by_finish() {
    fill_and_read([](cl_command_queue writer, cl_event) { OK(clFinish(writer)); });
}

void by_wait() {
    fill_and_read([](cl_command_queue, cl_event filled) { wait(filled); });
}

void by_other_thread() {
    fill_and_read([](cl_command_queue, cl_event filled) { std::thread(wait, filled).join(); });
}

void by_later_blocking_call() {
    fill_and_read(
        [](cl_command_queue writer, cl_event) { read(writer, Buffer(new_buffer(bytes))); });
}

void by_polling() {
    fill_and_read([](cl_command_queue, cl_event filled) {
        while (ask<cl_int>(clGetEventInfo, filled, CL_EVENT_COMMAND_EXECUTION_STATUS) !=
               CL_COMPLETE)
            std::this_thread::yield();
    });
}

void by_callback() {
    fill_and_read([](cl_command_queue, cl_event filled) {
        static std::atomic<bool> done;
        OK(clSetEventCallback(
            filled, CL_COMPLETE, [](cl_event, cl_int, void*) { done = true; }, nullptr));
        while (!done) std::this_thread::yield();
    });
}

void by_marker_and_barrier() {
    fill_and_read([](cl_command_queue writer, cl_event) {
        cl_event marker = nullptr;
        OK(clEnqueueMarkerWithWaitList(writer, 0, nullptr, &marker));
        OK(clFlush(writer));
        OK(clEnqueueBarrierWithWaitList(queue, 1, &marker, nullptr));
        OK(clReleaseEvent(marker));
    });
}

void marker_is_no_barrier() {
    const Buffer buffer = new_buffer(bytes);
    const Queue loose = out_of_order();
    const Event filled = fill(loose, buffer);
    OK((bug() ? clEnqueueMarkerWithWaitList : clEnqueueBarrierWithWaitList)(loose, 0, nullptr,
                                                                            nullptr));
    read(loose, buffer);
    OK(clFinish(loose));
}

void wrong_event() {
    const Buffer buffer = create();
    const Queue loose = out_of_order();
    const Event low = fill(loose, buffer, {}, 0, 128), high = fill(loose, buffer, {}, 128, 128);
    read(loose, buffer, {bug() ? high : low}, 0, 128);
    OK(clFinish(loose));
}

void one_of_many_forgotten() {
    const Buffer buffer = create();
    const Queue loose = out_of_order();
    Events filled;
    for (std::size_t i = 0; i < 16; ++i) filled.push_back(fill(loose, buffer, {}, 16 * i, 16));
    read(loose, buffer, {filled.begin() + (bug() ? 1 : 0), filled.end()});
    OK(clFinish(loose));
    for (cl_event event : filled) OK(clReleaseEvent(event));
}

void interleaved_rows() {
    const Buffer buffer = create();
    const Queue other = new_queue();
    static Bytes host;
    const std::size_t zero[3]{}, region[3]{16, 7, 1}, beside[3]{bug() ? 17U : 16U, 0, 0};
    for (const auto& [on, origin] : {std::pair{queue, zero}, {other, beside}}) {
        OK(clEnqueueWriteBufferRect(on, buffer, CL_FALSE, origin, zero, region, 32, 0, 0, 0, &host,
                                    0, nullptr, nullptr));
    }
    OK(clFinish(other));
    OK(clFinish(queue));
}

// The second command is enqueued first, and the host orders the two.
void user_event_after_finish() {
    const Buffer buffer = create(), copy = create();
    const Queue other = new_queue();
    const Event go = user_event();
    const Events gate{go};
    OK(clEnqueueMarkerWithWaitList(other, 1, gate.data(), nullptr));
    OK(clEnqueueCopyBuffer(other, buffer, copy, 0, 0, bytes, 0, nullptr, nullptr));
    const Event filled = fill(queue, buffer);
    if (!bug()) OK(clFinish(queue));
    OK(clSetUserEventStatus(go, CL_COMPLETE));
    read(other, copy);
    OK(clFinish(queue));
}

void kernel_output_read() {
    const Buffer in = new_buffer(bytes), out = new_buffer(bytes);
    const Queue other = new_queue();
    const Kernel kernel = copier(in, out);
    launch(other, kernel, 0, 128);
    read(queue, in);
    read(queue, out, {}, bug() ? 0 : 128, bug() ? bytes : 128);
    OK(clFinish(other));
}

void empty_launch() {
    const Buffer in = new_buffer(bytes), out = new_buffer(bytes);
    const Queue other = new_queue();
    const Kernel kernel = copier(in, out);
    launch(other, kernel, 0, bug() ? bytes : 0);
    read(queue, out);
    OK(clFinish(other));
}

void two_kernels(cl_mem middle, std::size_t second_offset, bool finish) {
    const Buffer in = new_buffer(bytes), out = create();
    const Queue other = new_queue();
    const Kernel first = copier(in, middle), second = copier(middle, out);
    launch(other, first, 0, 128);
    if (finish) OK(clFinish(other));
    launch(queue, second, second_offset, 128);
    OK(clFinish(other));
    OK(clFinish(queue));
}

void consumer_before_producer() { two_kernels(Buffer(create()), 0, !bug()); }
void kernels_on_halves() { two_kernels(Buffer(new_buffer(bytes)), bug() ? 0 : 128, false); }

// The finding comes before the call blocks, so a second is plenty.
void end_soon_if_bug() {
    if (bug()) alarm(1);
}

void finish_behind_user_event() {
    const Buffer buffer = create();
    const Event go = user_event(), filled = fill(queue, buffer, {go});
    end_soon_if_bug();
    if (!bug()) OK(clSetUserEventStatus(go, CL_COMPLETE));
    OK(clFinish(queue));
}

void blocking_read_behind_user_event() {
    const Buffer gated = create(), idle = new_buffer(bytes);
    const Queue other = new_queue();
    const Event go = user_event(), filled = fill(other, gated, {go});
    end_soon_if_bug();
    read(bug() ? cl_command_queue{other} : queue, idle);
    OK(clSetUserEventStatus(go, CL_COMPLETE));
    OK(clFinish(other));
}

void set_by_thread() {
    const Event go = user_event();
    end_soon_if_bug();
    std::thread other([&] {
        if (bug()) wait(go);
        usleep(20'000);
        OK(clSetUserEventStatus(go, CL_COMPLETE));
    });
    wait(go);
    other.join();
}

void set_by_callback() {
    const Buffer buffer = new_buffer(1 << 24);
    const Event go = user_event();
    const Event filled = fill(queue, buffer, bug() ? Events{go} : Events{}, 0, 1 << 24);
    const auto set = [](cl_event, cl_int, void* event) {
        OK(clSetUserEventStatus(static_cast<cl_event>(event), CL_COMPLETE));
    };
    OK(clSetEventCallback(filled, CL_COMPLETE, set, go));
    end_soon_if_bug();
    wait(go);
    OK(clFinish(queue));
}

// A correct program with long lists and queues, all behind one user event.
void crowded() {
    constexpr std::size_t count = 10'000;
    const Buffer buffer = create(0, nullptr, count);
    const Queue loose = out_of_order();
    const Event go = user_event();
    Events filled;
    for (std::size_t i = 0; i < count; ++i) filled.push_back(fill(loose, buffer, {go}, i, 1));
    OK(clEnqueueBarrierWithWaitList(queue, count, filled.data(), nullptr));
    for (std::size_t i = 0; i < count; ++i) OK(clReleaseEvent(fill(queue, buffer, {}, i, 1)));
    OK(clSetUserEventStatus(go, CL_COMPLETE));
    read(queue, buffer, {}, 0, count);
    for (cl_event event : filled) OK(clReleaseEvent(event));
}

// Prints by how many bytes the heap grows over the second half of a run that never synchronises.
void growth() {
    const Buffer in = new_buffer(bytes), out = create();
    const Queue loose = out_of_order();
    const Kernel kernel = copier(in, out);
    static Bytes host;
    const auto heap_after_rounds = [&] {
        for (int i = std::atoi(argument); i > 0; --i) {
            launch(queue, kernel, i % 128, 1);
            OK(clEnqueueReadBuffer(queue, out, CL_FALSE, i % 128, 1, &host, 0, nullptr, nullptr));
            const Buffer scratch = create();
            const Event go = user_event(), first = fill(loose, scratch, {go});
            OK(clSetUserEventStatus(go, CL_COMPLETE));
            const Event second = fill(Queue(new_queue()), scratch, {first});
        }
        return static_cast<long>(mallinfo2().uordblks + mallinfo2().hblkhd);
    };
    const long halfway = heap_after_rounds();
    std::printf("%ld\n", heap_after_rounds() - halfway);
}

} // namespace
} // namespace client

int main(int argc, char** argv) {
    return client::run(argc, argv,
                       {SCENARIO(by_finish),
                        SCENARIO(by_wait),
                        SCENARIO(by_other_thread),
                        SCENARIO(by_later_blocking_call),
                        SCENARIO(by_polling),
                        SCENARIO(by_callback),
                        SCENARIO(by_marker_and_barrier),
                        SCENARIO(marker_is_no_barrier),
                        SCENARIO(wrong_event),
                        SCENARIO(one_of_many_forgotten),
                        SCENARIO(interleaved_rows),
                        SCENARIO(user_event_after_finish),
                        SCENARIO(kernel_output_read),
                        SCENARIO(empty_launch),
                        SCENARIO(consumer_before_producer),
                        SCENARIO(kernels_on_halves),
                        SCENARIO(finish_behind_user_event),
                        SCENARIO(blocking_read_behind_user_event),
                        SCENARIO(set_by_thread),
                        SCENARIO(set_by_callback),
                        SCENARIO(crowded),
                        SCENARIO(growth)});
}
