// Host memory that unfinished commands and read-only maps use, for --check deep. Under the model's
// lock, unless they say otherwise.
#pragma once

#include "tracer/hazards/allocator.hpp"
#include "tracer/hazards/command.hpp"
#include "tracer/hazards/timeline.hpp"

namespace clshim::hazards {

// Finds the stack frames of its host memory, before the lock is taken.
void find_frames(Command& command);
void watch_command(const Command& command, Stamp stamp);
// Ends the watches of commands that the host now knows to be complete.
void settle_watches();

// OpenCL itself may change these bytes.
void expect_change(const Area& area);
void forget_watches(const Area& area);
// Whether an unfinished command may write there.
bool change_expected(const Area& area);

void check_freed_watches(const Area& freed, Origin by);
// Before the driver sees a call, and not under the lock.
void check_watched_frames(const Invocation& call);
void check_read_map(const Command& unmap);

} // namespace clshim::hazards
