#include "tracer/hazards/order.hpp"

#include <algorithm>

#include "core/model/lock.hpp"
#include "core/model/registry.hpp"
#include "tracer/hazards/host_buffers.hpp"
#include "tracer/hazards/host_watches.hpp"
#include "tracer/hazards/storage.hpp"

namespace clshim::hazards {
namespace {

struct EventOrder : Attachment {
    static constexpr Slot slot = Attachment::hazards;

    // A callback may release the event while another thread looks at it.
    ~EventOrder() override { const ModelLock lock; }

    Clock own;
    std::shared_ptr<Gate> gate;

    const Clock& clock() const { return gate ? gate->clock : own; }
};

struct QueueOrder : Attachment {
    static constexpr Slot slot = Attachment::hazards;

    Clock all;    // Its commands so far, and what they waited for.
    Clock fenced; // What its barriers hold later commands back for.
    std::size_t lane = 0;
    std::shared_ptr<Gate> fence; // The last command that had to wait and that later ones wait for.
    Gates gates;                 // Those that a command waits for if it joins all.
    std::size_t prune_at = 0;
};

constinit std::atomic<std::size_t> unset_user_events = 0;
std::size_t due_callbacks = 0;

const EventOrder* order_of(cl_event handle) {
    const Event* event = find<Event>(handle);
    return event != nullptr ? event->attached<EventOrder>() : nullptr;
}

void host_saw_clock(const Clock& clock) {
    timeline.host_saw(clock);
    if (deep_checks) settle_watches();
}

// Gives the command its place after `clock`, to which it is then added.
void place(Command& command, QueueOrder& queue, Clock& clock) {
    const Stamp stamp = timeline.stamp(clock, queue.lane);
    queue.lane = stamp.lane;
    follow_maps(command);
    follow_order(command, clock, stamp);
    follow_contents(command);
    if (command.uses_host_buffer) [[unlikely]]
        follow_host_buffers(command);
    if (deep_checks) [[unlikely]]
        watch_command(command, stamp);
    clock.add(stamp);
}

void issue(Command& command, QueueOrder& queue, Clock& clock) {
    clock.merge(command.joins ? queue.all : queue.fenced);
    place(command, queue, clock);
    queue.all.merge(clock);
    if (command.fences) queue.fenced.merge(clock);
}

void hold(Command&& given, const std::shared_ptr<Gate>& gate, QueueOrder& queue) {
    gate->command = std::make_unique<Command>(std::move(given));
    const Command& command = *gate->command;
    gate->command->call = nullptr;
    gate->kept = {command.queue, command.kernel};
    for (const Access& access : command.accesses) gate->kept.emplace_back(access.mem);
    gate->blockers = gate->waits_for.size();
    for (const auto& other : gate->waits_for) other->dependents.push_back(gate);

    if (command.fences) queue.fence = gate;
    if (command.joins) queue.gates.clear();
    if (queue.gates.size() >= queue.prune_at) {
        std::erase_if(queue.gates, [](const auto& each) { return each->open; });
        queue.prune_at = 2 * queue.gates.size() + 8;
    }
    queue.gates.push_back(gate);
}

[[gnu::noinline]] void merge_waits(Command& command, Clock& clock,
                                   std::span<const cl_event> waits) {
    for (cl_event handle : waits) {
        const EventOrder* order = order_of(handle);
        if (order == nullptr) continue;
        clock.merge(order->clock());
        command.cancelled = command.cancelled || (order->gate && order->gate->failed);
    }
}

// False if the command waits for no unset user event.
[[gnu::noinline]] bool hold_if_gated(Command& command, QueueOrder& queue,
                                     std::span<const cl_event> waits, Event* event) {
    Gates closed;
    add_closed_gates(closed, waits);
    add_closed_gates(closed, *command.queue, command.joins);
    if (closed.empty()) return false;
    const auto gate = std::make_shared<Gate>();
    merge_waits(command, gate->clock, waits);
    if (command.cancelled) return false;
    gate->waits_for = std::move(closed);
    hold(std::move(command), gate, queue);
    if (event != nullptr) event->attach<EventOrder>().gate = gate;
    return true;
}

[[gnu::noinline]] void remember_clock(Event& event, const Clock& clock) {
    event.attach<EventOrder>().own = clock;
}

void conclude(const Command& command, const Clock& clock, Event* event) {
    if (event != nullptr) remember_clock(*event, clock);
    if (command.blocking) host_saw_clock(clock);
}

[[gnu::noinline]] void enqueue_out_of_order(Command& command, QueueOrder& queue,
                                            std::span<const cl_event> waits, Event* event) {
    Clock clock;
    merge_waits(command, clock, waits);
    issue(command, queue, clock);
    conclude(command, clock, event);
}

// Adds the gates that this one was the last to hold back.
void open_gate(Gate& gate, Gates& ready) {
    if (const auto command = std::move(gate.command)) {
        command->cancelled = gate.failed;
        issue(*command, command->queue->attach<QueueOrder>(), gate.clock);
    }
    due_callbacks += gate.callbacks;
    gate.kept = {};
    gate.waits_for = {};
    for (const auto& next : std::exchange(gate.dependents, {})) {
        if (next->open) continue;
        next->clock.merge(gate.clock);
        next->failed = gate.failed;
        next->open = --next->blockers == 0 || gate.failed;
        if (next->open) ready.push_back(next);
    }
}

} // namespace

bool any_gate_closed() { return unset_user_events.load(std::memory_order_relaxed) != 0; }

void add_closed_gates(Gates& gates, std::span<const cl_event> events) {
    for (cl_event handle : events) {
        const EventOrder* order = order_of(handle);
        if (order != nullptr && order->gate && !order->gate->open) gates.push_back(order->gate);
    }
}

void add_closed_gates(Gates& gates, const Queue& queue, bool joins) {
    const auto* order = queue.attached<QueueOrder>();
    if (order == nullptr) return;
    const auto closed = [](const auto& gate) { return gate && !gate->open; };
    if (joins) {
        std::ranges::copy_if(order->gates, std::back_inserter(gates), closed);
    } else if (closed(order->fence)) {
        gates.push_back(order->fence);
    }
}

void enqueue(Command& command, std::span<const cl_event> waits, Event* event) {
    auto& queue = command.queue->attach<QueueOrder>();
    // A blocking call has returned, so nothing holds it back any longer.
    if (any_gate_closed() && !command.blocking && hold_if_gated(command, queue, waits, event))
        return;
    if (command.joins) queue.gates.clear();
    if (command.queue->out_of_order()) return enqueue_out_of_order(command, queue, waits, event);
    if (!waits.empty()) merge_waits(command, queue.all, waits);
    place(command, queue, queue.all);
    conclude(command, queue.all, event);
}

void user_event_created(Event& event) {
    event.attach<EventOrder>().gate =
        std::make_shared<Gate>(Gate{.user_event = event.name, .created = event.created});
    ++unset_user_events;
}

void user_event_set(const Event& event, bool failed) {
    const auto* order = event.attached<EventOrder>();
    if (order == nullptr || !order->gate || order->gate->open || order->gate->command) return;
    order->gate->open = true;
    order->gate->failed = failed;
    --unset_user_events;
    Gates ready{order->gate};
    for (std::size_t i = 0; i < ready.size(); ++i) open_gate(*ready[i], ready);
}

void host_saw(const Event& event) {
    if (const auto* order = event.attached<EventOrder>()) host_saw_clock(order->clock());
}

void host_saw(const Queue& queue) {
    if (const auto* order = queue.attached<QueueOrder>()) host_saw_clock(order->all);
}

void host_saw_everything() { host_saw_clock(timeline.issued()); }

void callback_registered(const Event* on_completion_of) {
    const auto* order =
        on_completion_of != nullptr ? on_completion_of->attached<EventOrder>() : nullptr;
    ++(order != nullptr && order->gate && !order->gate->open ? order->gate->callbacks
                                                             : due_callbacks);
}

void callback_returned() {
    if (due_callbacks > 0) --due_callbacks;
}

bool callbacks_due() { return due_callbacks != 0; }

} // namespace clshim::hazards
