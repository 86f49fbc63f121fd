#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clshim::findings {

// Where a call is in the program. Without debug information there is no file or line, and without
// symbols no function.
struct Place {
    std::string function;
    std::string file;
    unsigned line = 0;
    std::string module;       // The path of the program or library.
    std::uint64_t offset = 0; // Of the return address, as addr2line counts.

    // "sort.cpp:41", or else "libsort.so+0x12ab".
    std::string position() const;
    // "upload_keys (sort.cpp:41)"
    std::string text() const;
};

// The module and offset alone, which cost little.
Place module_place(const void* site);
// Adds the function, file and line to each. It runs a child process, so give it many at once.
void locate(const std::vector<Place*>& places);

} // namespace clshim::findings
