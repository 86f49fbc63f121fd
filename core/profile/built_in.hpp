// The files of profiles/, which the build embeds.
#pragma once

#include <span>
#include <string_view>

namespace clshim::profile {

struct BuiltIn {
    std::string_view name;
    std::string_view text;
};

std::span<const BuiltIn> built_ins();
// Null if there is none.
const BuiltIn* find_built_in(std::string_view name);

} // namespace clshim::profile
