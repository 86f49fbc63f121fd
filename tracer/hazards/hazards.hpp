// Mistakes that no driver reports: they lie in how calls combine, and in the host's memory.
#pragma once

#include "core/pipeline/pipeline.hpp"
#include "core/settings/settings.hpp"

namespace clshim::hazards {

// After the checks' stages and before the model's, and only if checks are on.
void install(Pipeline& pipeline, const Settings& settings);

// Whether something gives this kernel real results on the stub device, so that reading them needs
// no note. It is asked after each launch is enqueued, under the model's lock.
using ResultsSupplied = bool (*)(const Kernel& kernel);
void set_results_supplied(ResultsSupplied supplied);

// That note is given once in a process, or once after this.
void renew_stubbed_note();

} // namespace clshim::hazards
