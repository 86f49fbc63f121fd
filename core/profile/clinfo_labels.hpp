// The labels of clinfo's plain output, past and present, and of the clinfo that AMD ships.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/api/opencl.hpp"

namespace clshim::profile {

enum class LabelRole : std::uint8_t {
    value,       // One part of the value for each query.
    item,        // One more item of a list.
    heading,     // The flags that follow are bits of the query.
    flag,        // "Yes" or "No" for one bit.
    nv_address,  // A PCI address that gives NVIDIA's domain, bus and slot.
    core_ids,    // The numbers of the bits that are set.
    device_list, // The platform named just before this has the devices that follow.
    start,       // The start of a run of clinfo.
    end,         // What follows is not about devices.
};

struct Label {
    std::string_view text;
    std::array<cl_uint, 3> queries;
    LabelRole role = LabelRole::value;
    std::string_view flag; // The name of the bit.
};

std::span<const Label> clinfo_labels();

} // namespace clshim::profile
