// Reads the profile file format, which docs/profiles.md defines.
#pragma once

#include <functional>

#include "core/profile/draft.hpp"

namespace clshim::profile {

// A file of this version stays readable for good: add keys, and never change what one means.
inline constexpr cl_ulong file_version = 1;
inline constexpr std::string_view version_key = "clshim_profile";

// The profile that an `extends` line names.
using FindBase = std::function<Profile(const std::string& name)>;

// Whether the text is meant as a profile file, damaged or not, rather than as clinfo's output.
bool is_profile_file(std::string_view text);
Draft read_profile_file(std::string_view text, const std::string& file, const FindBase& find_base);

} // namespace clshim::profile
