// Waits that nothing can end.
#pragma once

#include "tracer/hazards/order.hpp"

namespace clshim::hazards {

// Lets a call proceed that blocks on its events and, if it has one, on its queue. Reports it first
// if it can never return.
void proceed_to_wait(Invocation& call, const Queue* queue, bool joins);

// A stage for the calls in which drivers start their threads, which cannot set a user event.
void count_driver_threads(Invocation& call);

} // namespace clshim::hazards
