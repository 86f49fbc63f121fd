// Whether the host memory that a call is given is all there.
#pragma once

#include "core/pipeline/invocation.hpp"
#include "tracer/hazards/area.hpp"

namespace clshim::hazards {

// Before the driver sees the call, and not under the model's lock. False if it reported.
bool check_host_area(const Invocation& call, const Area& area);

} // namespace clshim::hazards
