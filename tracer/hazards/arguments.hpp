#pragma once

#include "tracer/hazards/command.hpp"

namespace clshim::hazards {

// Checks a launch's memory objects before the driver sees them. False if one no longer exists.
bool check_arguments(const Command& launch);

} // namespace clshim::hazards
