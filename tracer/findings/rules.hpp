// The rules that look at a whole run rather than at one call.
#pragma once

#include <span>

#include "tracer/findings/finding.hpp"

namespace clshim::findings {

std::span<const Rule* const> rules();

} // namespace clshim::findings
