// Checks of a program that its kernels' calls need too.
#pragma once

#include "tracer/checks/verdict.hpp"

namespace clshim::checks {

// As far as the front end knows. It needs the model's lock.
inline bool is_executable(const Build& build) {
    return build.status == CL_BUILD_SUCCESS && build.module &&
           build.module->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
}

// For at least one device.
bool check_executable(Verdict& verdict, const Program& program);
// For a program that has kernels, whose builds therefore stay as they are.
bool check_built_for(Verdict& verdict, const Program& program, const Device& device);
bool check_program_device(Verdict& verdict, const Program& program, const Device& device);

// In platforms.cpp.
bool check_user_data(Verdict& verdict, bool has_callback, const void* user_data);

} // namespace clshim::checks
