// Extension functions reach the program as pointers, which bypass loaders, layers and preloads.
#pragma once

#include "core/pipeline/pipeline.hpp"

namespace clshim::icd {

// Hands out clshim's entry points in their place.
void add_extension_stages(Pipeline& pipeline);

// Where the vendor's function is, for such a call on the direct route. Null if a loader never gave
// it.
const FunctionTable* direct_extension_functions(const Invocation& call);

} // namespace clshim::icd
