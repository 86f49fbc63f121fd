// Whether a function reads or writes what a parameter points to.
#pragma once

#include <unordered_map>

#include "core/frontend/module.hpp"
#include "core/frontend/reader/builtins.hpp"
#include "core/frontend/reader/llvm.hpp"

namespace clshim::frontend {

struct Access {
    Use reads = Use::no;
    Use writes = Use::no;
};

class AccessAnalysis {
public:
    explicit AccessAnalysis(const Builtins& builtins) : builtins_(builtins) {}

    // `parameter` is a pointer, an image or a pipe.
    Access of(llvm::Value parameter);

private:
    Access by_instruction(llvm::Value instruction, llvm::Value pointer);
    Access by_call(llvm::Value call, unsigned index);

    const Builtins& builtins_;
    std::unordered_map<llvm::Value, Access> known_;
};

} // namespace clshim::frontend
