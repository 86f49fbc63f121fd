// The specification's error conditions. Where clshim plays the driver, a rule's verdict is the
// call's result; over a vendor the same rules only report.
#pragma once

#include "core/pipeline/pipeline.hpp"
#include "core/settings/settings.hpp"

namespace clshim::checks {

void install(Pipeline& pipeline, const Settings& settings);

// Calls that have failed so far are no longer blamed for NULL handles.
void forget_failures();

} // namespace clshim::checks
