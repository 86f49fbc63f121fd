// When commands run. The stub device has no thread for them: a command runs on the program's thread
// whose call made it ready. Call nothing here with the model's lock held.
#pragma once

#include "core/pipeline/invocation.hpp"

namespace clshim::stubs {

enum class Schedule : std::uint8_t {
    eager, // As soon as a command has nothing to wait for.
    late,  // Only once the program flushes, waits or blocks.
};

void set_schedule(Schedule schedule);

// What a command does. It begins on the caller's stack, and may point into the call's arguments.
class Work {
public:
    virtual ~Work() = default;

    // Outside the model's lock, unless it is brief. An error becomes the status of the command's
    // event.
    virtual cl_int run() = 0;
    // For a command that has to wait: the same work, owning what it needs. Under the lock.
    virtual std::unique_ptr<Work> keep() = 0;
};

struct Manner {
    bool blocking = false;
    bool after_all = false;     // It follows every earlier command, even out of order.
    bool before_all = false;    // Every later command follows it.
    bool calls_program = false; // So the program can tell that it ran without asking OpenCL.
    bool idle = false;          // Its work only holds objects, and need not be run.
    bool brief = false;         // Its work is so short and so plain that it may run under the lock.
};

// `event` and `work` may be null. Only a blocking command can give an error here.
cl_int enqueue(Queue& queue, std::span<const cl_event> wait_list, Event* event, Work* work,
               Manner manner);
// The same with the call's queue, wait list and event.
void enqueue(Invocation& call, Work* work, Manner manner = {});

void open_queue(Queue& queue);
void flush(Queue& queue);
// So that whatever only waiting commands keep alive is given back.
void flush_all_queues();
void finish(Queue& queue);

void open_user_event(Event& event);
// Only the first status counts.
void set_user_status(Event& event, cl_int status);
// CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST if one of them failed.
cl_int wait_for(std::span<const cl_event> events);
void add_callback(Event& event, cl_int trigger, api::event_notify_fn function, void* user_data);
// The status as the program sees it. Asking again and again counts as waiting.
cl_int poll(Event& event);

// These two change nothing, and may be called under the lock.
bool is_pending(const Event& event);
bool has_pending_commands(const Queue& queue);

// In nanoseconds, on the clock of profiling times.
cl_ulong device_time();
// When the command reached this status. Nothing unless it has completed, on a profiling queue.
std::optional<cl_ulong> profiling_time(const Event& event, cl_int status);

} // namespace clshim::stubs
