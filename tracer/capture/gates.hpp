// User events that commands wait for. While one is unset, a command may stay in its queue until
// the program has done something later, so clshim must make nothing else wait for that command.
#pragma once

#include <cstdint>

namespace clshim::capture {

// A mark for the commands that have been enqueued so far.
std::uint64_t newest_gate();
// Whether a command with this mark may be waiting for a user event.
bool may_be_gated(std::uint64_t mark);

} // namespace clshim::capture
