#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace clshim {

// A part of the program, or of one of its libraries, in memory.
struct LoadedSegment {
    std::uintptr_t start;
    std::uintptr_t size;
    std::uintptr_t bias; // An address less this is the same in every run.
    const char* name;    // As the dynamic linker has it.

    bool is_program() const { return *name == '\0'; }
    std::string path() const;
};

// Nothing for an address that is in no file, such as a just-in-time compiler's.
std::optional<LoadedSegment> segment_holding(std::uintptr_t address);

} // namespace clshim
