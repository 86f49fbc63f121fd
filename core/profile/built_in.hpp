// The files of profiles/, which the build embeds.
#pragma once

#include <span>
#include <string_view>

#include "core/profile/draft.hpp"

namespace clshim::profile {

struct BuiltIn {
    std::string_view name;
    std::string_view text;
};

std::span<const BuiltIn> built_ins();
// Null if there is none.
const BuiltIn* find_built_in(std::string_view name);

// No query tells a driver's compiler target or what it tolerates, so a device takes both from the
// built-in of the same platform and type, if there is one.
void adopt_driver_habits(Draft& draft);

} // namespace clshim::profile
