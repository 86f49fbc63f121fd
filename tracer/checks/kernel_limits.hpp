// A device's limits on how many parameters of a kind a kernel has, and on constant buffers.
#pragma once

#include "tracer/checks/verdict.hpp"

namespace clshim::checks {

extern const Rule kernel_arguments_over_limit;
extern const Rule constant_buffer_over_limit;

// Most kernels have no such parameter, and their launches skip the check.
inline bool is_limited(const frontend::Parameter& parameter) {
    return parameter.address_qualifier == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
           parameter.takes == frontend::Parameter::Takes::image ||
           parameter.takes == frontend::Parameter::Takes::sampler;
}

// For a kernel that the front end knows.
bool check_kernel_limits(Verdict& verdict, const Kernel& kernel, const Device& device);

} // namespace clshim::checks
