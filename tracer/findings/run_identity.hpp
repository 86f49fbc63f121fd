#pragma once

#include "core/settings/settings.hpp"

namespace clshim::findings {

// A text that the processes of this run share, and those of no other run.
std::string run_identity(const Settings& settings);

} // namespace clshim::findings
