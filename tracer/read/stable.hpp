// A listing that is the same for each run of a deterministic program.
#pragma once

#include "tracer/read/listing.hpp"

namespace clshim::read {

// Threads race, and drivers choose when and where callbacks run. So each thread is listed apart, in
// an order that follows from what it did, and a process's callbacks come last, sorted.
void list_stably(Run& run, const Choices& choices, Layout layout, const Sink& sink);

} // namespace clshim::read
