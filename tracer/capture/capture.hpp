// Records what kernels compute on a vendor's driver, for the stub device to give back.
#pragma once

#include "core/pipeline/pipeline.hpp"
#include "core/settings/settings.hpp"

namespace clshim::capture {

// After the model's stages. Throws Error.
void install(Pipeline& pipeline, const Settings& settings);

} // namespace clshim::capture
