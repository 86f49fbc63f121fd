#include "core/api/enums.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace clshim::api {
namespace {
#include "generated/enumerators.inc"
} // namespace

const EnumGroup& enum_group(Group group) { return enum_groups[static_cast<std::size_t>(group)]; }

std::optional<Group> find_group(std::string_view name) {
    const EnumGroup* found = std::ranges::find(enum_groups, name, &EnumGroup::name);
    if (found == std::end(enum_groups)) return std::nullopt;
    return static_cast<Group>(found - enum_groups);
}

std::string_view find_name(Group group, std::int64_t value) {
    const auto members = enum_group(group).members;
    const auto found = std::ranges::lower_bound(members, value, {}, &Enumerator::value);
    if (found != members.end() && found->value == value) return found->name;
    // A command that failed has an error code as its execution status.
    if (group == Group::command_execution_status && value < 0)
        return find_name(Group::status, value);
    return {};
}

std::optional<std::int64_t> find_value(Group group, std::string_view name) {
    const auto members = enum_group(group).members;
    const auto found = std::ranges::find(members, name, &Enumerator::name);
    if (found == members.end()) return std::nullopt;
    return found->value;
}

std::string enum_text(std::int64_t value, Group group) {
    if (const auto name = find_name(group, value); !name.empty()) return std::string(name);
    return value > 9 ? fmt::format("{:#x}", value) : std::to_string(value);
}

std::string status_text(cl_int status) { return enum_text(status, Group::status); }

cl_int invalid_handle_status(Kind kind) {
    constexpr std::array<cl_int, 13> by_kind{CL_INVALID_VALUE,
                                             CL_INVALID_PLATFORM,
                                             CL_INVALID_DEVICE,
                                             CL_INVALID_CONTEXT,
                                             CL_INVALID_COMMAND_QUEUE,
                                             CL_INVALID_MEM_OBJECT,
                                             CL_INVALID_SAMPLER,
                                             CL_INVALID_PROGRAM,
                                             CL_INVALID_KERNEL,
                                             CL_INVALID_EVENT,
                                             CL_INVALID_SEMAPHORE_KHR,
                                             CL_INVALID_COMMAND_BUFFER_KHR,
                                             CL_INVALID_MUTABLE_COMMAND_KHR};
    return by_kind[static_cast<std::size_t>(kind)];
}

std::string bits_text(std::uint64_t bits, Group group) {
    std::string text;
    const auto add = [&](std::string_view part) {
        text.append(text.empty() ? "" : "|").append(part);
    };
    if (const auto unnamed = visit_bits(bits, group, add)) add(fmt::format("{:#x}", unnamed));
    return text.empty() ? "0" : text;
}

} // namespace clshim::api
