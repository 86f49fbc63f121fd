// Switches profiling on in every queue, and answers the program as if it had not been.
#pragma once

#include "tracer/timing/timeline.hpp"

namespace clshim::timing {

void add_disguise(Pipeline& pipeline);

// Of a queue, or of the queue that an event or a command buffer belongs to. May be null.
Timeline* timeline_of(const Object* object);

} // namespace clshim::timing
