#include "stubs/scheduler.hpp"

#include <algorithm>

#include "core/model/lock.hpp"
#include "core/model/registry.hpp"
#include "stubs/commands.hpp"

namespace clshim::stubs {
namespace {

Schedule chosen_schedule = Schedule::eager;

bool takes_commands(const Queue& queue) { return (queue.flags & CL_QUEUE_ON_DEVICE) == 0; }

cl_int status_of(cl_event event) { return state_of(*find<Event>(event)).status; }

[[gnu::noinline]] bool all_complete(std::span<const cl_event> events) {
    return std::ranges::all_of(events, [](cl_event e) { return status_of(e) == CL_COMPLETE; });
}

[[gnu::noinline]] bool any_failed(std::span<const cl_event> events) {
    return std::ranges::any_of(events, [](cl_event e) { return status_of(e) < CL_COMPLETE; });
}

// Makes a change under the lock, and then does what follows from it.
template <class Change>
void change_graph(Change change) {
    Progress progress;
    {
        const ModelLock lock;
        change(progress);
    }
    progress.run();
}

// Waiting and blocking flush a queue too, but only what the program could notice has to run. The
// rest stays held, so that a wait for the wrong event still leaves stale data.
void flush_implicitly(const Queue& queue, Progress& progress) {
    for (Command* each = state_of(queue).last; each != nullptr && !each->flushed;
         each = each->previous) {
        each->flushed = true;
        if (each->event) progress.set_status(*each->event, CL_SUBMITTED);
        if (each->manner.calls_program ||
            (each->event && !state_of(*each->event).callbacks.empty()))
            progress.demand(*each);
    }
}

void demand_event(const Event& event, Progress& progress) {
    Command* command = state_of(event).command;
    if (command == nullptr) return;
    flush_implicitly(*command->queue, progress);
    progress.demand(*command);
}

void demand_all(const Queue& queue, Progress& progress) {
    flush_implicitly(queue, progress);
    std::vector<Command*> unseen;
    for (Command* each = state_of(queue).last; each != nullptr && !each->demanded_with_earlier;
         each = each->previous)
        unseen.push_back(each);
    for (auto each = unseen.rbegin(); each != unseen.rend(); ++each) {
        (*each)->demanded_with_earlier = true;
        progress.demand(**each);
    }
}

[[gnu::noinline]] void open_event(Event& event, const Queue& queue) {
    EventState& state = event.attach<EventState>();
    // Under --timing every command has times, which the timing stage keeps from the program.
    state.timed =
        queue.attachments[Attachment::timing] || (queue.flags & CL_QUEUE_PROFILING_ENABLE) != 0;
    if (state.timed) state.times[CL_QUEUED] = device_time();
}

// With nothing before it, most work needs no place in the graph. Nothing if this work does.
std::optional<cl_int> run_unlinked(const Queue& queue, Event* event, Work* work, Manner manner) {
    const QueueState& state = state_of(queue);
    cl_int status = CL_SUCCESS;
    if (work == nullptr || manner.idle) {
        if (state.first != nullptr) return std::nullopt;
    } else {
        if (!manner.brief) return std::nullopt;
        // The lock keeps other threads' commands from starting meanwhile.
        const ModelLock lock;
        if (state.first != nullptr) return std::nullopt;
        if (event != nullptr) state_of(*event).stamp(CL_RUNNING);
        status = work->run();
    }
    if (event != nullptr) state_of(*event).stamp(status);
    return status;
}

// Nothing if the queue is busy. The command is in its queue meanwhile, for other threads to follow.
[[gnu::noinline]] std::optional<cl_int> run_at_once(Queue& queue, Event* event, Work* work,
                                                    Manner manner) {
    const QueueState& state = state_of(queue);
    const bool idle = work == nullptr || manner.idle;
    Command command{&queue, event, manner};
    Progress progress;
    {
        const ModelLock lock;
        if (manner.after_all ? state.first != nullptr : state.barrier != nullptr)
            return std::nullopt;
        progress.link(command, {});
    }
    if (event != nullptr) state_of(*event).stamp(CL_RUNNING);
    const cl_int status = idle ? CL_SUCCESS : work->run();
    {
        const ModelLock lock;
        progress.retire(command, status);
    }
    progress.run();
    return status;
}

[[gnu::noinline]] cl_int run_in_turn(Queue& queue, std::span<const cl_event> wait_list,
                                     Event* event, Work* work, Manner manner) {
    std::optional<cl_int> outcome;
    change_graph([&](Progress& progress) {
        auto* command =
            new Command{&queue, event, manner, work != nullptr ? work->keep() : nullptr};
        command->held = true;
        command->flushed = false;
        command->obstacles = 1;
        if (manner.blocking) command->outcome = &outcome;
        progress.link(*command, wait_list);
        if (chosen_schedule == Schedule::late && !manner.blocking) return;
        flush_implicitly(queue, progress);
        progress.demand(*command);
    });
    if (!manner.blocking) return CL_SUCCESS;
    const ModelLock lock;
    while (!outcome) ModelLock::wait();
    return *outcome;
}

} // namespace

void set_schedule(Schedule schedule) { chosen_schedule = schedule; }

cl_int enqueue(Queue& queue, std::span<const cl_event> wait_list, Event* event, Work* work,
               Manner manner) {
    if (!queue.out_of_order()) manner.after_all = true;
    if (event != nullptr) open_event(*event, queue);
    if (chosen_schedule == Schedule::eager && (wait_list.empty() || all_complete(wait_list))) {
        auto status = run_unlinked(queue, event, work, manner);
        if (!status) status = run_at_once(queue, event, work, manner);
        if (status) return manner.blocking ? *status : CL_SUCCESS;
    }
    if (manner.blocking && any_failed(wait_list))
        return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    return run_in_turn(queue, wait_list, event, work, manner);
}

[[gnu::flatten]] void enqueue(Invocation& call, Work* work, Manner manner) {
    const cl_int status = enqueue(static_cast<Queue&>(*call.subject), call.wait_list(),
                                  call.event.get(), work, manner);
    if (status != CL_SUCCESS) call.fail(status);
}

void open_queue(Queue& queue) { queue.attach<QueueState>(); }

void flush(Queue& queue) {
    if (chosen_schedule == Schedule::eager || !has_pending_commands(queue)) return;
    change_graph([&](Progress& progress) { demand_all(queue, progress); });
}

void flush_all_queues() {
    if (chosen_schedule == Schedule::eager) return;
    change_graph([](Progress& progress) {
        for (const QueueState* each : QueueState::all()) {
            if (each->last != nullptr) demand_all(*each->last->queue, progress);
        }
    });
}

void finish(Queue& queue) {
    if (has_pending_commands(queue))
        enqueue(queue, {}, nullptr, nullptr, {.blocking = true, .after_all = true});
}

void open_user_event(Event& event) { event.attach<EventState>().status = CL_SUBMITTED; }

void set_user_status(Event& event, cl_int status) {
    change_graph([&](Progress& progress) {
        if (is_pending(event)) progress.set_status(event, status);
    });
}

cl_int wait_for(std::span<const cl_event> events) {
    if (all_complete(events)) return CL_SUCCESS;
    // A callback or another thread may release them meanwhile.
    std::vector<Ref<Event>> awaited;
    for (cl_event handle : events) awaited.emplace_back(find<Event>(handle));
    change_graph([&](Progress& progress) {
        for (const Ref<Event>& event : awaited) demand_event(*event, progress);
    });
    const ModelLock lock;
    cl_int status = CL_SUCCESS;
    for (const Ref<Event>& event : awaited) {
        while (is_pending(*event)) ModelLock::wait();
        if (state_of(*event).status < CL_COMPLETE)
            status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    return status;
}

void add_callback(Event& event, cl_int trigger, api::event_notify_fn function, void* user_data) {
    change_graph([&](Progress& progress) {
        EventState& state = state_of(event);
        if (state.status <= trigger)
            return progress.make_due(event, {function, user_data, trigger});
        state.callbacks.push_back({function, user_data, trigger});
        if (state.command != nullptr && state.command->flushed) progress.demand(*state.command);
    });
}

cl_int poll(Event& event) {
    const Ref<Event> held = &event;
    EventState& state = state_of(event);
    if (chosen_schedule == Schedule::late && is_pending(event)) {
        // A program that looks only once finds the command unfinished, as it might on a device.
        change_graph([&](Progress& progress) {
            if (std::exchange(state.polled, true)) demand_event(event, progress);
        });
    }
    return state.status;
}

bool is_pending(const Event& event) {
    return !event.destroyed && state_of(event).status > CL_COMPLETE;
}

bool has_pending_commands(const Queue& queue) {
    return !queue.destroyed && takes_commands(queue) && state_of(queue).first != nullptr;
}

cl_ulong device_time() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::optional<cl_ulong> profiling_time(const Event& event, cl_int status) {
    const EventState& state = state_of(event);
    if (!state.timed || state.status != CL_COMPLETE) return std::nullopt;
    return state.times[status];
}

} // namespace clshim::stubs
