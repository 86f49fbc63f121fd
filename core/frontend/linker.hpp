#pragma once

#include "core/frontend/compiler.hpp"

namespace clshim::frontend {

// Adds the kernels and symbols of `inputs` to `output`. Returns an error line for each symbol that
// is defined twice.
std::string merge_modules(std::span<const std::shared_ptr<const Module>> inputs, Module& output);

// An error line for each symbol that the module still lacks.
std::string undefined_symbol_errors(const Module& module);

} // namespace clshim::frontend
