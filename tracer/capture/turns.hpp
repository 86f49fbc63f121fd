// An in-order queue runs one thread's launch wholly before or after another's write. The snapshots
// around the launch must stay on the same side of that write.
#pragma once

#include <mutex>

#include "core/model/objects.hpp"

namespace clshim::capture {

// While this is held, no other thread adds a command that changes memory to the queue.
std::unique_lock<std::recursive_timed_mutex> take_turn(Queue& queue);

} // namespace clshim::capture
