// What a build may be given, and may use. docs/limits.md states these.
#pragma once

#include <cstddef>

namespace clshim::frontend::limit {

inline constexpr std::size_t source_mib = 256; // With all of its headers.
inline constexpr std::size_t header_lookups = 100'000;
inline constexpr std::size_t options_mib = 4;
inline constexpr std::size_t binary_mib = 64;
// For Clang, and as much again for inspecting its output.
inline constexpr std::size_t memory_gib = 4;
inline constexpr std::size_t processor_minutes = 5;

} // namespace clshim::frontend::limit
