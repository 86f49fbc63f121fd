#pragma once

#include "core/pipeline/invocation.hpp"

namespace clshim::stubs {

inline bool asks_for_binaries(const api::GetProgramInfo& args) {
    return args.param_name == CL_PROGRAM_BINARIES || args.param_name == CL_PROGRAM_BINARY_SIZES;
}
// Answers either query. There is one binary for each device, empty where it has none.
void give_binaries(const api::GetProgramInfo& args, Invocation& call,
                   const std::vector<std::string>& binaries);

} // namespace clshim::stubs
