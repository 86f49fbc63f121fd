// Reads the settings and puts the pipeline together, when the program first calls OpenCL.
#pragma once

#include "core/pipeline/pipeline.hpp"
#include "core/settings/settings.hpp"

namespace clshim::icd {

const Settings& settings();

extern std::atomic<const Pipeline*> assembled_pipeline;
const Pipeline& assemble(bool mocking);

inline const Pipeline& pipeline() {
    const Pipeline* assembled = assembled_pipeline.load(std::memory_order_acquire);
    return assembled != nullptr ? *assembled : assemble(false);
}

// The mock needs the rules and the whole model even with checks off. Throws Error if the pipeline
// was already put together without them.
void assemble_for_mock();

// For set-up: an Error ends the process with its message, before the program runs on wrong terms.
void or_stop(const std::function<void()>& step);

} // namespace clshim::icd
