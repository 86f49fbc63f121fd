// Notes on what a reader needs and the calls' arguments do not say: kernels' names, the size of
// images, the devices of queues, and build logs.
#pragma once

#include "core/pipeline/pipeline.hpp"

namespace clshim::record {

void note_facts(Pipeline& pipeline);

} // namespace clshim::record
