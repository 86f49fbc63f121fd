// Makes Clang speak a device's OpenCL C: its target, language version, extensions and macros.
#pragma once

#include <set>

#include "core/frontend/job.hpp"
#include "core/frontend/options.hpp"

namespace clshim::frontend {

CompilerVendor compiler_vendor(const profile::DeviceInfo& device);

bool lists_language(const profile::DeviceInfo& device, const BuildOptions& options);
// The macros by which a kernel can tell what the device has, in any language version.
std::set<std::string> device_macros(const profile::DeviceInfo& device);

// A job that lacks only its input. Throws Error if the device cannot do what the options ask.
Job job_for(const profile::DeviceInfo& device, const BuildOptions& options);

bool needs_uniform_groups(const profile::DeviceInfo& device, const BuildOptions& options);

} // namespace clshim::frontend
