// What the launcher says and decides once the program has ended.
#pragma once

#include "core/settings/settings.hpp"

namespace clshim::cli {

// Before the program starts. Throws Error for a setting that cannot be honoured.
void begin_summary(Settings& settings);

// Returns the launcher's exit status, for a program that no signal ended.
int sum_up(const Settings& settings, int wait_status);

} // namespace clshim::cli
