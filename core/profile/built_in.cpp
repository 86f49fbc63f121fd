#include "core/profile/built_in.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/profile/device_info.hpp"

namespace clshim::profile {
namespace {

constexpr BuiltIn built_in_table[] = {
#include "generated/profiles.inc"
};

} // namespace

std::span<const BuiltIn> built_ins() { return built_in_table; }

const BuiltIn* find_built_in(std::string_view name) {
    const BuiltIn* found = std::ranges::find(built_in_table, name, &BuiltIn::name);
    return found == std::end(built_in_table) ? nullptr : found;
}

void adopt_driver_habits(Draft& draft) {
    const std::string line = fmt::format("\nCL_PLATFORM_NAME = {}\n", draft.text(CL_PLATFORM_NAME));
    for (const BuiltIn& built_in : built_in_table) {
        if (built_in.text.find(line) == std::string_view::npos) continue;
        const Profile known = load(std::string(built_in.name)).front();
        if ((DeviceInfo(known).number(CL_DEVICE_TYPE) & draft.number(CL_DEVICE_TYPE)) == 0)
            continue;
        draft.profile.compiler_target = known.compiler_target;
        draft.profile.tolerated_rules = known.tolerated_rules;
        return;
    }
}

} // namespace clshim::profile
