#pragma once

#include "core/pipeline/pipeline.hpp"

namespace clshim::icd {

// Puts clshim between the driver and the program's callbacks, so that they are recorded, get the
// program's handles, and can call OpenCL as the program.
void add_callback_stages(Pipeline& pipeline);

} // namespace clshim::icd
