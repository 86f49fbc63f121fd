#include "tracer/hazards/waits.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <list>
#include <set>

#include <fmt/core.h>

#include "core/model/lock.hpp"
#include "tracer/hazards/rules.hpp"

namespace clshim::hazards {
namespace {

struct Waiter {
    pid_t thread;
    Gates gates;
};

struct Threads {
    std::set<pid_t> drivers;
    std::list<Waiter> waiters;
    std::array<std::uint8_t, api::call_id_limit> counted_calls{};
};

Threads& threads() {
    static auto* const known = new Threads;
    return *known;
}

// Empty if the system does not say.
std::set<pid_t> live_threads() {
    std::set<pid_t> live;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/task", error))
        live.insert(std::stoi(entry.path().filename()));
    return live;
}

const Gate* first_closed(const Gates& gates) {
    const auto found = std::ranges::find_if(gates, [](const auto& gate) { return !gate->open; });
    return found != gates.end() ? found->get() : nullptr;
}

bool program_can_go_on() {
    if (callbacks_due()) return true;
    const std::set<pid_t> live = live_threads();
    return live.empty() || !std::ranges::all_of(live, [](pid_t thread) {
               return threads().drivers.contains(thread) ||
                      std::ranges::any_of(threads().waiters, [&](const Waiter& waiter) {
                          return waiter.thread == thread && first_closed(waiter.gates) != nullptr;
                      });
           });
}

void report_endless(const Invocation& call, const Gates& gates) {
    const Gate* cause = first_closed(gates);
    Origin held_back;
    for (; cause->command; cause = first_closed(cause->waits_for))
        held_back = cause->command->origin;
    const std::string name = cause->user_event.text();
    report_if_sure(
        Command(call),
        {&rule::endless_wait,
         CL_SUCCESS,
         fmt::format("waits for ever: nothing can set the user event {}", name),
         fmt::format("{} has not been set, and {}", name,
                     threads().waiters.size() > 1
                         ? "each other thread of the program waits for a user event too"
                         : "the program has no other thread or callback that could set it"),
         fmt::format("call clSetUserEventStatus on {} before this call, or from another thread",
                     name),
         {{name + " was created", cause->created},
          {"a command that waits for it was enqueued", held_back}}});
}

class Waiting {
public:
    Waiting(const Invocation& call, const Queue* queue, bool joins) {
        const ModelLock lock;
        Gates gates;
        add_closed_gates(gates, waits_of(call));
        if (queue != nullptr) add_closed_gates(gates, *queue, joins);
        if (gates.empty()) return;
        auto& waiters = threads().waiters;
        place_ = waiters.insert(waiters.end(), {gettid(), std::move(gates)});
        if (!program_can_go_on()) report_endless(call, (*place_)->gates);
    }
    Waiting(const Waiting&) = delete;
    Waiting& operator=(const Waiting&) = delete;
    ~Waiting() {
        const ModelLock lock;
        if (place_) threads().waiters.erase(*place_);
    }

private:
    std::optional<std::list<Waiter>::iterator> place_;
};

// Listing threads takes microseconds, and drivers start theirs early.
bool may_count_threads(const Invocation& call) {
    constexpr std::uint8_t most_counted_calls = 16;
    const ModelLock lock;
    std::uint8_t& counted = threads().counted_calls[index_of(call.signature.id)];
    if (call.route == Route::stub || counted == most_counted_calls) return false;
    ++counted;
    // Otherwise it may be the program that starts a thread meanwhile.
    return !callbacks_due() && std::ranges::all_of(live_threads(), [](pid_t thread) {
        return thread == gettid() || threads().drivers.contains(thread);
    });
}

[[gnu::noinline]] void proceed_as_waiter(Invocation& call, const Queue* queue, bool joins) {
    const Waiting waiting(call, queue, joins);
    call.proceed();
}

} // namespace

void proceed_to_wait(Invocation& call, const Queue* queue, bool joins) {
    any_gate_closed() ? proceed_as_waiter(call, queue, joins) : call.proceed();
}

void count_driver_threads(Invocation& call) {
    const bool alone = may_count_threads(call);
    call.proceed();
    if (!alone) return;
    const ModelLock lock;
    threads().drivers = live_threads();
    threads().drivers.erase(gettid());
}

} // namespace clshim::hazards
