#include "tracer/timing/timeline.hpp"

#include <pthread.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/model/lock.hpp"
#include "core/model/vendor.hpp"
#include "tracer/record/clock.hpp"

namespace clshim::timing {
namespace {

// A program that never waits must not pile up events. But asking about commands while a queue is
// busy can cost as much as launching them, so it is put off for long.
constexpr std::size_t collect_every = 4096;

// A command that has outlived the program's hold on its queue.
struct Stray {
    Command command;
    QueueClock clock;
};

struct Outstanding {
    std::unordered_map<Timeline*, Ref<Queue>> timelines; // Those that may have commands.
    std::unordered_map<Word, Stray> strays;              // By event.
    std::unordered_set<Word> shared_events;
    bool collects_at_exit = false;
};
Outstanding* outstanding = nullptr;

// A forked child must not ask its parent's driver.
void forget_parents_commands() {
    for (const auto& [timeline, queue] : outstanding->timelines)
        new std::deque<Command>(std::exchange(timeline->commands, {})); // Never released.
    for (const auto& [timeline, queue] : outstanding->timelines) timeline->collect_at = 0;
    outstanding = new Outstanding;
}

// Returns false if the command is still pending.
bool record_times(Command& command, QueueClock& clock) {
    DeviceTimes times{};
    const Command::State state = command.read(times);
    if (state != Command::State::timed) return state == Command::State::failed;
    {
        const ModelLock lock;
        clock.place(command, times, record::system_time_ns());
    }
    write(command);
    return true;
}

void release_event(const Platform& platform, cl_event event, bool shared) {
    if (shared) {
        const ModelLock lock;
        outstanding->shared_events.erase(to_word(event));
    }
    call_driver<api::ReleaseEvent>(platform, event);
}

bool settle(Command& command, QueueClock& clock) {
    if (!record_times(command, clock)) return false;
    if (!command.stub_event) release_event(*command.platform, command.vendor_event, command.shared);
    return true;
}

std::optional<Command> take_first(Timeline& timeline) {
    const ModelLock lock;
    if (timeline.commands.empty()) return std::nullopt;
    std::optional first(std::move(timeline.commands.front()));
    timeline.commands.pop_front();
    return first;
}

std::deque<Command> take_all(Timeline& timeline) {
    const ModelLock lock;
    return std::exchange(timeline.commands, {});
}

void collect_in_any_order(Timeline& timeline) {
    std::deque<Command> pending;
    for (Command& command : take_all(timeline)) {
        if (!settle(command, timeline.clock)) pending.push_back(std::move(command));
    }
    const ModelLock lock;
    std::ranges::move(timeline.commands, std::back_inserter(pending));
    timeline.commands = std::move(pending);
}

// Each looks at the commands that it can without becoming quadratic.
void collect_by_order(Timeline& timeline) {
    timeline.queue.out_of_order() ? collect_in_any_order(timeline) : collect(timeline);
}

void collect_stray(Word id) {
    decltype(Outstanding::strays)::node_type node;
    {
        const ModelLock lock;
        node = outstanding->strays.extract(id);
    }
    if (!node || record_times(node.mapped().command, node.mapped().clock)) return;
    const ModelLock lock;
    outstanding->strays.insert(std::move(node));
}

// A held event would keep its context alive, and a driver need not survive losing a context inside
// its own callback. So the event is released now: it lasts until its callbacks have run.
void let_stray(const Command& command, const QueueClock& clock) {
    {
        const ModelLock lock;
        const Word key =
            command.stub_event ? to_word(command.stub_event.get()) : to_word(command.vendor_event);
        outstanding->strays.insert_or_assign(key, Stray{command, clock});
    }
    if (command.stub_event) return;
    const api::event_notify_fn done = [](cl_event event, cl_int, void*) {
        collect_stray(to_word(event));
    };
    call_driver<api::SetEventCallback>(*command.platform, command.vendor_event, CL_COMPLETE, done,
                                       nullptr);
    release_event(*command.platform, command.vendor_event, command.shared);
}

} // namespace

void start_timelines() {
    outstanding = new Outstanding;
    pthread_atfork(nullptr, nullptr, forget_parents_commands);
}

void add(Timeline& timeline, Command command) {
    {
        const ModelLock lock;
        // Added this late, it runs before the driver's own exit handlers take the driver down.
        if (!std::exchange(outstanding->collects_at_exit, true)) std::atexit(collect_all);
        if (timeline.collect_at == 0) {
            outstanding->timelines.emplace(&timeline, &timeline.queue);
            timeline.collect_at = collect_every;
        }
        if (command.shared) outstanding->shared_events.insert(to_word(command.vendor_event));
        timeline.commands.push_back(std::move(command));
        if (timeline.commands.size() < timeline.collect_at) return;
    }
    collect_by_order(timeline);
    const ModelLock lock;
    const std::size_t left = timeline.commands.size();
    timeline.collect_at = left + std::max(collect_every, timeline.queue.out_of_order() ? left : 0);
}

void collect(Timeline& timeline) {
    while (auto command = take_first(timeline)) {
        if (settle(*command, timeline.clock)) continue;
        const ModelLock lock;
        timeline.commands.push_front(std::move(*command));
        return;
    }
}

void collect_all() {
    std::vector<Ref<Queue>> queues;
    std::vector<Word> strays;
    {
        const ModelLock lock;
        for (const auto& [timeline, queue] : outstanding->timelines) {
            if (!timeline->commands.empty()) queues.push_back(queue);
        }
        for (const auto& [id, stray] : outstanding->strays) {
            if (stray.command.stub_event) strays.push_back(id);
        }
    }
    for (const Ref<Queue>& queue : queues) collect_by_order(*queue->attached<Timeline>());
    std::ranges::for_each(strays, collect_stray);
}

void collect_if_stray(const Event& event) {
    const Queue* queue = event.queue();
    if (event.route != Route::stub && queue != nullptr && queue->references == 0)
        collect_stray(event.real);
}

void collect_when_done(Timeline& timeline) {
    for (Command& command : take_all(timeline)) {
        if (!settle(command, timeline.clock)) let_stray(command, timeline.clock);
    }
    const ModelLock lock;
    outstanding->timelines.erase(&timeline);
    timeline.collect_at = 0;
}

bool holds(Word vendor_event) {
    const ModelLock lock;
    return outstanding->shared_events.contains(vendor_event);
}

} // namespace clshim::timing
