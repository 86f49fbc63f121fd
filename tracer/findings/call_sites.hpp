// Finds the user's own frame, past opencl.hpp, the loader and other wrappers.
#pragma once

#include "core/pipeline/pipeline.hpp"

namespace clshim::findings {

// `site` is a return address on this thread's stack. It comes back unchanged unless it is in a
// wrapper.
const void* users_site(const void* site);

// Makes call.site the user's, in the calls that a later finding may point back to, or in all.
void follow_call_sites(Pipeline& pipeline, bool of_all_calls);

} // namespace clshim::findings
