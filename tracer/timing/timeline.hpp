// The commands that are being timed. Times are read when the program has waited anyway, since
// drivers' callbacks are slow and come late. No driver is called under the lock.
#pragma once

#include <deque>

#include "tracer/timing/command.hpp"

namespace clshim::timing {

// Of one queue.
struct Timeline : Attachment {
    static constexpr Slot slot = timing;

    Timeline(Queue& of, bool hidden) : queue(of), profiling_hidden(hidden) {}

    Queue& queue;
    std::atomic<bool> profiling_hidden; // The program has not asked for it.

    // These change under the model's lock.
    std::deque<Command> commands;
    std::size_t collect_at = 0;
    QueueClock clock;
};

// Before any other use.
void start_timelines();

void add(Timeline& timeline, Command command);
// Records and lets go of the commands that have ended, up to the first that has not.
void collect(Timeline& timeline);
// The same for every command of every queue.
void collect_all();
// For a queue that the program has released, and so will not wait for.
void collect_when_done(Timeline& timeline);
// For an event of such a queue that the program has waited for: its callback may come late.
void collect_if_stray(const Event& event);

// Whether one of the references to this event of the vendor's is clshim's.
bool holds(Word vendor_event);

} // namespace clshim::timing
