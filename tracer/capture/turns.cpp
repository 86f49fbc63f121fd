#include "tracer/capture/turns.hpp"

#include <thread>

#include "tracer/capture/parts.hpp"

namespace clshim::capture {
namespace {

using std::chrono::steady_clock;

// A blocking write cannot hold the turn, as it may wait for what another thread does after a
// launch. Once it has been in the driver for this long, it is in the queue.
constexpr std::chrono::milliseconds time_to_enqueue(250);
// A driver may block even in a call that should not. That must not become a deadlock.
constexpr std::chrono::seconds longest_turn(10);

struct Turns : Attachment {
    static constexpr Slot slot = results;

    // A driver may call back, and the program enqueue, from within an enqueue.
    std::recursive_timed_mutex mutex;
    std::atomic<int> writes_under_way = 0;
    std::atomic<steady_clock::time_point> latest_write{};

    std::unique_lock<std::recursive_timed_mutex> lock() {
        return {mutex, std::chrono::system_clock::now() + longest_turn};
    }
};

Turns& turns_of(Queue& queue) {
    const ModelLock lock;
    return queue.attach<Turns>();
}

bool changes_memory(const Invocation& call) {
    if (call.signature.id == api::EnqueueUnmapMemObject::id ||
        call.signature.id == api::EnqueueNativeKernel::id)
        return call.handles_known;
    const Transfer* transfer = call.transfer();
    return transfer && transfer->target;
}

void write_in_turn(Invocation& call) {
    if (!changes_memory(call)) return call.proceed();
    const Ref<Queue> queue = static_cast<Queue*>(call.subject);
    Turns& turns = turns_of(*queue);
    {
        const auto turn = turns.lock();
        turns.latest_write = steady_clock::now();
        ++turns.writes_under_way;
    }
    call.proceed();
    --turns.writes_under_way;
}

} // namespace

std::unique_lock<std::recursive_timed_mutex> take_turn(Queue& queue) {
    Turns& turns = turns_of(queue);
    auto turn = turns.lock();
    while (turns.writes_under_way > 0 &&
           steady_clock::now() < turns.latest_write.load() + time_to_enqueue)
        std::this_thread::sleep_for(std::chrono::microseconds(50));
    return turn;
}

void add_turn_stages(Pipeline& pipeline) {
    pipeline.add_where(
        [](const api::Signature& each) { return each.name.starts_with("clEnqueue"); },
        write_in_turn);
}

} // namespace clshim::capture
