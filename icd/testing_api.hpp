// The library's side of <clshim/testing.h>.
#pragma once

#include "core/pipeline/pipeline.hpp"
#include "core/settings/settings.hpp"

namespace clshim::icd::unit_tests {

// Whether the program was built with that header.
bool in_use();
// Such a program gets the stub device and the checks, whatever its environment asks for.
void adjust(Settings& settings);

// Among the stages that record the program's calls.
void watch_calls(Pipeline& pipeline);
// Once the stub device is configured.
void install_stand_ins();

} // namespace clshim::icd::unit_tests
