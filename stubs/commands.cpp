#include "stubs/commands.hpp"

#include <algorithm>
#include <deque>
#include <thread>

#include "core/model/lock.hpp"
#include "core/model/registry.hpp"
#include "core/support/thread_state.hpp"

namespace clshim::stubs {
namespace {

using DueCallbacks = std::deque<EventCallback>;

// A callback that enqueues work and sets the next callback may go on until the program tells it to
// stop, which the program cannot do while its thread is kept here. After this many callbacks from
// callbacks, a thread of their own takes over.
constexpr std::size_t longest_inline_chain = 1000;

void fire_callbacks(DueCallbacks due, std::size_t limit) {
    this_thread.due_callbacks = &due;
    for (; !due.empty() && limit > 0; --limit) {
        const EventCallback callback = std::move(due.front());
        due.pop_front();
        callback.function(callback.event->cl_handle(), callback.status, callback.user_data);
    }
    this_thread.due_callbacks = nullptr;
    if (!due.empty()) std::thread(fire_callbacks, std::move(due), SIZE_MAX).detach();
}

} // namespace

void EventState::stamp(cl_int reached) {
    // Programs divide by the differences, so none is zero.
    for (cl_int step = status - 1; timed && step >= reached && reached >= CL_COMPLETE; --step)
        times[step] = std::max(device_time(), times[step + 1] + 1);
    status = reached;
}

QueueState::QueueState() {
    const ModelLock lock;
    all().insert(this);
}

QueueState::~QueueState() {
    const ModelLock lock;
    all().erase(this);
}

std::set<QueueState*>& QueueState::all() {
    static auto* const queues = new std::set<QueueState*>;
    return *queues;
}

void Progress::link(Command& command, std::span<const cl_event> wait_list) {
    QueueState& queue = state_of(*command.queue);
    if (command.event) state_of(*command.event).command = &command;
    command.previous = std::exchange(queue.last, &command);
    if (command.previous == nullptr) {
        queue.first = &command;
    } else {
        command.previous->next = &command;
        if (command.manner.after_all) ++command.obstacles;
    }
    if (!command.manner.after_all && queue.barrier != nullptr) {
        command.barrier = queue.barrier;
        command.barrier->behind.push_back(&command);
        ++command.obstacles;
    }
    if (command.manner.before_all) queue.barrier = &command;

    for (cl_event handle : wait_list) {
        Event& event = *find<Event>(handle);
        EventState& state = state_of(event);
        if (state.status < CL_COMPLETE) command.terminated = true;
        if (state.status <= CL_COMPLETE) continue;
        state.dependents.push_back(&command);
        command.awaited.emplace_back(&event);
        ++command.obstacles;
    }
    if (command.terminated && command.event)
        set_status(*command.event, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

void Progress::demand(Command& command) {
    if (!command.held) return;
    for (std::vector<Command*> needed{&command}; !needed.empty();) {
        Command* each = needed.back();
        needed.pop_back();
        if (each == nullptr || !std::exchange(each->held, false)) continue;
        for (const Ref<Event>& event : each->awaited) needed.push_back(state_of(*event).command);
        needed.push_back(each->barrier);
        for (Command* before = each->previous; each->manner.after_all && before != nullptr;
             before = before->previous) {
            needed.push_back(before);
            if (before->manner.after_all) break; // It sees to the rest.
        }
        clear_obstacle(*each);
    }
}

void Progress::clear_obstacle(Command& command) {
    if (--command.obstacles == 0) make_ready(command);
}

void Progress::make_due(Event& event, EventCallback callback) {
    const cl_int status = state_of(event).status;
    if (status < CL_COMPLETE) callback.status = status;
    callback.event = &event;
    due_.push_back(std::move(callback));
}

void Progress::reach(Event& event, cl_int status) {
    EventState& state = state_of(event);
    const cl_int before = state.status;
    state.stamp(status);
    for (cl_int step = before - 1; step >= std::max(status, CL_COMPLETE); --step) {
        for (const EventCallback& callback : state.callbacks) {
            if (callback.status == step) make_due(event, callback);
        }
    }
}

void Progress::set_status(Event& event, cl_int status) {
    // A failure shows at once in every event downstream, whatever else their commands wait for.
    std::vector<Event*> failing;
    for (Event* each = &event;; each = failing.back(), failing.pop_back()) {
        EventState& state = state_of(*each);
        if (state.status > std::max(status, CL_COMPLETE)) reach(*each, status);
        if (status > CL_COMPLETE) return;
        for (Command* dependent : std::exchange(state.dependents, {})) {
            if (status < CL_COMPLETE && !std::exchange(dependent->terminated, true) &&
                dependent->event)
                failing.push_back(dependent->event.get());
            clear_obstacle(*dependent);
        }
        if (failing.empty()) return ModelLock::wake_all();
        status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
}

void Progress::retire(Command& command, cl_int status) {
    QueueState& queue = state_of(*command.queue);
    (command.next != nullptr ? command.next->previous : queue.last) = command.previous;
    if (command.previous != nullptr) {
        command.previous->next = command.next;
    } else {
        queue.first = command.next;
        if (command.next != nullptr && command.next->manner.after_all)
            clear_obstacle(*command.next);
    }
    if (queue.barrier == &command) queue.barrier = nullptr;
    for (Command* follower : command.behind) {
        follower->barrier = nullptr;
        clear_obstacle(*follower);
    }
    if (command.event) {
        state_of(*command.event).command = nullptr;
        set_status(*command.event, status);
    }
    if (command.outcome == nullptr) return;
    *command.outcome = status;
    ModelLock::wake_all();
}

void Progress::run_noted() {
    // Running one command makes others ready, so the list grows meanwhile.
    for (std::size_t i = 0; i < ready_.size(); ++i) { // NOLINT(modernize-loop-convert)
        Command& command = *ready_[i];
        cl_int status =
            command.terminated ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS;
        if (status == CL_SUCCESS && command.work) {
            if (command.event) {
                const ModelLock lock;
                set_status(*command.event, CL_RUNNING);
            }
            status = command.work->run();
        }
        const ModelLock lock;
        retire(command, status);
    }
    // Last, because this may call the program's destructor callbacks.
    for (const Command* command : std::exchange(ready_, {})) delete command;

    if (due_.empty()) return;
    const std::vector<EventCallback> due = std::exchange(due_, {});
    // Within a callback they wait for its return, or a chain of them would overflow the stack.
    if (auto* outer = static_cast<DueCallbacks*>(this_thread.due_callbacks)) {
        outer->insert(outer->end(), due.begin(), due.end());
    } else {
        fire_callbacks({due.begin(), due.end()}, due.size() + longest_inline_chain);
    }
}

} // namespace clshim::stubs
