// The platforms that clshim itself offers: device profiles, or vendors that it forwards to.
#pragma once

#include "core/pipeline/pipeline.hpp"

namespace clshim::icd {

// Made on first use, and never empty: a setting that gives none stops the program.
const std::vector<Platform*>& own_platforms();
bool has_own_platforms();
// From now on, those are new platforms on the stub device. The profiles must never be freed.
void replace_platforms(std::span<const profile::Profile* const> profiles);

// What loaders ask an ICD for by name.
bool is_icd_function(std::string_view name);
void* icd_function(std::string_view name);

// Answers clGetPlatformIDs where clshim takes the loader's place.
void add_platform_enumeration(Pipeline& pipeline);

} // namespace clshim::icd
