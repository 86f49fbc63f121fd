// The graph of pending commands, which is the scheduler's own. It changes under the model's lock.
#pragma once

#include <set>

#include "stubs/scheduler.hpp"

namespace clshim::stubs {

struct Command;

struct EventCallback {
    api::event_notify_fn function;
    void* user_data;
    cl_int status;    // That which triggers it, and then that which it is told.
    Ref<Event> event; // Once it is due.
};

struct EventState : Attachment {
    static constexpr Slot slot = device;

    std::atomic<cl_int> status = CL_QUEUED;
    bool timed = false;
    bool polled = false;
    std::array<cl_ulong, CL_QUEUED + 1> times{}; // By status.
    Command* command = nullptr;                  // Until it has ended.
    std::vector<Command*> dependents;
    std::vector<EventCallback> callbacks;

    void stamp(cl_int reached);
};

struct QueueState : Attachment {
    static constexpr Slot slot = device;

    QueueState();
    ~QueueState() override;
    static std::set<QueueState*>& all();

    // The pending commands, in the order in which they were enqueued.
    std::atomic<Command*> first = nullptr;
    Command* last = nullptr;
    Command* barrier = nullptr; // The latest, while it is pending.
};

struct Command {
    Ref<Queue> queue;
    Ref<Event> event;
    Manner manner;
    std::unique_ptr<Work> work;
    std::optional<cl_int>* outcome = nullptr; // Where a blocked caller looks.

    Command* previous = nullptr;
    Command* next = nullptr;
    // It runs when none is left: each event awaited, its barrier, not being first, and being held.
    std::size_t obstacles = 0;
    std::vector<Ref<Event>> awaited;
    Command* barrier = nullptr;
    std::vector<Command*> behind; // Those whose barrier it is.
    bool held = false;            // By the late schedule.
    bool flushed = true;
    bool demanded_with_earlier = false; // Neither it nor any before it is held.
    bool terminated = false;            // An event that it awaited has failed.
};

inline EventState& state_of(const Event& event) { return *event.attached<EventState>(); }
inline QueueState& state_of(const Queue& queue) { return *queue.attached<QueueState>(); }

// What follows from a call's changes to the graph. Changes only note it, so that a chain of any
// length takes no stack, and nothing of the program's runs under the lock.
class Progress {
public:
    // Puts the command at the end of its queue, and counts its obstacles.
    void link(Command& command, std::span<const cl_event> wait_list);
    // Lets a held command run, with all that it needs.
    void demand(Command& command);
    // Moves an event on towards CL_COMPLETE, or ends it with an error.
    void set_status(Event& event, cl_int status);
    // Takes a command that has run out of its queue.
    void retire(Command& command, cl_int status);
    void make_ready(Command& command) { ready_.push_back(&command); }
    void make_due(Event& event, EventCallback callback);

    // Outside the lock: runs the commands that are ready, and then the callbacks that are due.
    void run() {
        if (!ready_.empty() || !due_.empty()) run_noted();
    }

private:
    void run_noted();
    void clear_obstacle(Command& command);
    void reach(Event& event, cl_int status);

    std::vector<Command*> ready_; // Owned.
    std::vector<EventCallback> due_;
};

} // namespace clshim::stubs
