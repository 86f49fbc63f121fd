// Delivering findings. Each is printed and stored before the call goes on.
#pragma once

#include "core/pipeline/pipeline.hpp"
#include "core/settings/settings.hpp"
#include "tracer/findings/finding.hpp"

namespace clshim::findings {

void install(Pipeline& pipeline, const Settings& settings);

// A mistake in the current call. Never call these under the model's lock. They return false if
// nothing was printed: for a repeat, a suppressed finding, or with checks off.
bool report(const Invocation& call, const Violation& violation);
// A mistake in an earlier call, found later, `count` times over.
bool report(Origin origin, const Violation& violation, std::size_t count = 1);

} // namespace clshim::findings
