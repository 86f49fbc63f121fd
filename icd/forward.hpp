// Handing calls to a vendor's driver.
#pragma once

#include "core/pipeline/pipeline.hpp"

namespace clshim::icd {

// Swaps clshim's handles for the vendor's, in arrays, properties and structures. Those that are
// arguments themselves are left to forward().
void add_translation(Pipeline& pipeline);

// The last stage.
void forward(Invocation& call);

} // namespace clshim::icd
