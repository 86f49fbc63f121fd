// A loader asks each ICD about its platforms and devices while it starts. Those are not the
// program's calls.
#pragma once

#include <atomic>

#include "core/api/description.hpp"

namespace clshim::icd {

extern std::atomic<const void*> loader_start_frame;

// Called from clIcdGetPlatformIDsKHR, with its return address.
void note_loader_start(const void* site);

bool is_below_loader_start(const api::Signature& signature);

inline bool is_loaders_own_call(const api::Signature& signature) {
    return loader_start_frame.load(std::memory_order_relaxed) != nullptr &&
           is_below_loader_start(signature);
}

} // namespace clshim::icd
