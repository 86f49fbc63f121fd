// Names of OpenCL's constants, taken from the Khronos headers.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/api/description.hpp"

namespace clshim::api {

struct Enumerator {
    std::int64_t value;
    std::string_view name;
};

struct EnumGroup {
    std::string_view name;
    std::span<const Enumerator> members; // Sorted by value.
};

const EnumGroup& enum_group(Group group);
std::optional<Group> find_group(std::string_view name);

// Empty if the value has no name.
std::string_view find_name(Group group, std::int64_t value);
std::optional<std::int64_t> find_value(Group group, std::string_view name);

// "CL_DEVICE_NAME", or the number where there is no name.
std::string enum_text(std::int64_t value, Group group = Group::general);
std::string status_text(cl_int status);
// "CL_MEM_READ_ONLY|CL_MEM_COPY_HOST_PTR|0x8000"; "0" for no bits.
std::string bits_text(std::uint64_t bits, Group group);

// The status for a handle that is no object of this kind.
cl_int invalid_handle_status(Kind kind);

// Calls `visit` with the name of each set bit, and returns the bits that have none.
template <class Visit>
std::uint64_t visit_bits(std::uint64_t bits, Group group, Visit visit) {
    if (const auto whole = find_name(group, static_cast<std::int64_t>(bits)); !whole.empty()) {
        visit(whole);
        return 0;
    }
    for (const Enumerator& member : enum_group(group).members) {
        const auto bit = static_cast<std::uint64_t>(member.value);
        if ((bit & (bit - 1)) != 0 || (bits & bit) == 0) continue;
        visit(member.name);
        bits &= ~bit;
    }
    return bits;
}

} // namespace clshim::api
