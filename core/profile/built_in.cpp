#include "core/profile/built_in.hpp"

#include <algorithm>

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

} // namespace clshim::profile
