// The note on stubbed results, for shared virtual memory.
#pragma once

#include "core/pipeline/invocation.hpp"

namespace clshim::hazards {

// The call gives the host the bytes at `pointer`.
void check_svm_read(const Invocation& call, const void* pointer);
void forget_svm(const Context& context, const void* pointer);

} // namespace clshim::hazards
