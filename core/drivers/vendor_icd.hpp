// Opening a vendor's ICD directly. Going through a loader would deadlock it, since a loader is what
// calls clshim.
#pragma once

#include <vector>

#include "core/api/arguments.hpp"
#include "core/drivers/discovery.hpp"

namespace clshim::drivers {

struct VendorPlatform {
    cl_platform_id handle;
    std::vector<void*> functions; // By CallId, for the dispatch slots. Null where it has none.
    bool icd2;                    // It follows cl_khr_icd 2.0.

    template <class Call>
    auto* function() const {
        return reinterpret_cast<typename Call::Function*>(
            functions[static_cast<std::size_t>(Call::id)]);
    }
};

// Throws Error if the library is absent, is no ICD, is clshim, or has no platform. It stays loaded.
std::vector<VendorPlatform> open_platforms(const Listing& listing);

// The platforms of all that the values of --driver name. Of "all", those that fail are left out, as
// a loader would. Throws Error if that leaves none.
std::vector<VendorPlatform> open_platforms(const std::vector<std::string>& names);

// Whether a library that dlopen returned is a copy of libclshim.so.
bool is_clshim(void* library);

} // namespace clshim::drivers
