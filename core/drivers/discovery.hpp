// Finding vendors' drivers the way that loaders do.
#pragma once

#include <string>
#include <vector>

namespace clshim::drivers {

struct Listing {
    std::string library;   // For dlopen.
    std::string listed_in; // An .icd file or a variable; empty if the user named the library.
};

// What OCL_ICD_FILENAMES and the vendor directory list, apart from clshim itself.
std::vector<Listing> discover();

// For the values of --driver. Throws Error if one names nothing.
std::vector<Listing> resolve(const std::vector<std::string>& names);

} // namespace clshim::drivers
