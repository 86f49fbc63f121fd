#pragma once

#include "core/model/objects.hpp"

namespace clshim {

// Each device has its own macros and options, so a kernel can differ between them. Builds stay as
// they are while a program has kernels. Null if kernel.info is.
inline const frontend::KernelInfo* info_on(const Kernel& kernel, const Device* device) {
    const Program& program = *kernel.program();
    if (kernel.info == nullptr || program.builds.size() == 1) return kernel.info;
    const Build* build = program.build_used_by(device);
    const frontend::KernelInfo* own = build != nullptr && build->module
                                          ? build->module->find_kernel(kernel.function_name)
                                          : nullptr;
    return own != nullptr ? own : kernel.info;
}

} // namespace clshim
