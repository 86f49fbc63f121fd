// Injected faults. They come before the checks, which so never blame the program for one, and they
// need nothing of the driver, so they act alike on the mock and on any vendor's.
#pragma once

#include "core/pipeline/pipeline.hpp"
#include "core/settings/settings.hpp"

namespace clshim::faults {

bool wanted(const Settings& settings);

// They need the whole object model. Throws Error for a bad setting.
void install(Pipeline& pipeline, const Settings& settings);

// Makes a real driver run out of memory where its profile's device would. That is no injected
// fault, so these stages come after the checks.
void limit_memory_to_profiles(Pipeline& pipeline);

// For a pipeline with the stages of install(). `fault` is a value of --fail, whose occurrences
// count from now; a bad one throws Error.
void add(std::string_view fault);
// Drops every --fail, and brings lost devices back.
void clear();

} // namespace clshim::faults
