// Memory objects whose storage is the host's own memory: CL_MEM_USE_HOST_PTR.
#pragma once

#include "tracer/hazards/command.hpp"

namespace clshim::hazards {

// Not under the model's lock. `area` is the memory that the new object uses.
void host_buffer_created(Mem& mem, const Area& area);
// Before the driver sees the command, and not under the lock.
void check_host_buffers(const Command& command);

// Under the lock.
void follow_host_buffers(const Command& command);
void check_release_of_host_buffer(const Mem& mem, const Invocation& call);
void expect_change_of_buffers(const Area& area);
void note_freed_buffers(const Area& freed, Origin by);

} // namespace clshim::hazards
