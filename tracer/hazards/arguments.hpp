// A launch's memory objects, before the driver sees them.
#pragma once

#include "tracer/hazards/command.hpp"

namespace clshim::hazards {

// False if one no longer exists.
bool check_released_arguments(const Command& launch);
void check_argument_flags(const Command& launch);

} // namespace clshim::hazards
