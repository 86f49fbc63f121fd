// The order that queues, events and the host's waits give to commands. Under the model's lock.
#pragma once

#include <memory>

#include "tracer/hazards/command.hpp"
#include "tracer/hazards/timeline.hpp"

namespace clshim::hazards {

// A user event, or a command that waits for one. Such a command gets its place in the order only
// when the event is set, since all that the host has waited for by then comes before it too.
struct Gate {
    bool open = false;
    bool failed = false;
    Clock clock; // What comes before it; once it is open, itself too.
    std::size_t blockers = 0;
    std::vector<std::shared_ptr<Gate>> waits_for;
    std::vector<std::shared_ptr<Gate>> dependents;
    std::size_t callbacks = 0; // That can run once it is open.

    std::unique_ptr<Command> command;
    std::vector<Ref<Object>> kept; // What the command points to.
    Name user_event;
    Origin created;
};
using Gates = std::vector<std::shared_ptr<Gate>>;

// Whether any user event is unset. It needs no lock.
bool any_gate_closed();
// Adds those that a list of events, or a command of this queue, waits for.
void add_closed_gates(Gates& gates, std::span<const cl_event> events);
void add_closed_gates(Gates& gates, const Queue& queue, bool joins);

// The driver has accepted it.
void enqueue(Command& command, std::span<const cl_event> waits, Event* event);
void user_event_created(Event& event);
void user_event_set(const Event& event, bool failed);

// What the host learns to be complete.
void host_saw(const Event& event);
void host_saw(const Queue& queue);
void host_saw_everything();

// The program's callbacks that may yet run without the help of a user event.
void callback_registered(const Event* on_completion_of);
void callback_returned();
bool callbacks_due();

} // namespace clshim::hazards
