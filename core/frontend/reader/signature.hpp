// A kernel's declaration, from the metadata that Clang attaches to it.
#pragma once

#include "core/frontend/module.hpp"
#include "core/frontend/reader/llvm.hpp"

namespace clshim::frontend {

bool is_kernel(const llvm::Unit& unit, llvm::Value function);

// Its name, attributes and parameters, but nothing that depends on its body. Throws Error.
KernelInfo read_signature(const llvm::Unit& unit, llvm::Value kernel);

} // namespace clshim::frontend
