#include "core/frontend/sub_groups.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/profile/values.hpp"

namespace clshim::frontend {

std::size_t required_sub_group_size(const KernelInfo& kernel) {
    constexpr std::string_view attribute = "intel_reqd_sub_group_size(";
    const std::size_t at = kernel.attributes.find(attribute);
    return at != std::string::npos
               ? std::strtoul(kernel.attributes.c_str() + at + attribute.size(), nullptr, 10)
               : 0;
}

std::vector<std::size_t> sub_group_sizes(const profile::DeviceInfo& device) {
    return profile::array_of<std::size_t>(
        device.bytes(CL_DEVICE_SUB_GROUP_SIZES_INTEL).value_or(""));
}

std::string sub_group_errors(const Module& module, const profile::DeviceInfo& device) {
    std::string errors;
    for (const KernelInfo& kernel : module.kernels) {
        const std::size_t required = required_sub_group_size(kernel);
        if (required == 0) continue;
        const auto sizes = sub_group_sizes(device);
        if (sizes.empty() || std::ranges::count(sizes, required) > 0) continue;
        errors += fmt::format("error: kernel '{}' requires a sub-group size of {}, and "
                              "CL_DEVICE_SUB_GROUP_SIZES_INTEL is {}\n",
                              kernel.name, required, fmt::join(sizes, " "));
    }
    return errors;
}

} // namespace clshim::frontend
