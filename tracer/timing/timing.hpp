// --timing: when each command was queued, submitted, started and ended, without the program's
// being able to tell.
#pragma once

#include "core/pipeline/pipeline.hpp"
#include "core/settings/settings.hpp"

namespace clshim::timing {

// What a driver is asked through OpenCL.
struct StubDevice {
    bool (*is_pending)(const Event& event);
    std::optional<cl_ulong> (*time_of)(const Event& event, cl_int status);
};

// Its stages go last: they see the vendor's handles, and the model never sees what they add.
void install(Pipeline& pipeline, const Settings& settings, StubDevice stub_device);

} // namespace clshim::timing
