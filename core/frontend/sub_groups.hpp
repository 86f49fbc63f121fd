// The sub-group size that a kernel requires, which is all that OpenCL C can say of its sub-groups.
#pragma once

#include "core/frontend/module.hpp"
#include "core/profile/device_info.hpp"

namespace clshim::frontend {

// 0 if it requires none.
std::size_t required_sub_group_size(const KernelInfo& kernel);
// Those of cl_intel_required_subgroup_size, in increasing order. Empty on other devices.
std::vector<std::size_t> sub_group_sizes(const profile::DeviceInfo& device);
// For the build log: the kernels that require a size that the device does not list.
std::string sub_group_errors(const Module& module, const profile::DeviceInfo& device);

} // namespace clshim::frontend
