#pragma once

#include "core/frontend/compiler.hpp"
#include "generated/calls.hpp"

namespace clshim {

// The headers that the call gives as programs.
std::vector<frontend::Header> embedded_headers(const api::CompileProgram& args);

} // namespace clshim
