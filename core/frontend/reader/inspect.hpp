#pragma once

#include "core/frontend/module.hpp"
#include "core/frontend/reader/builtins.hpp"

namespace clshim::frontend {

// The kernels and symbols in Clang's unoptimised output. Throws Error.
Module inspect(std::string_view bitcode, const Builtins& builtins, bool whole_program);

} // namespace clshim::frontend
