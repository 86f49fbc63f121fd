// The program and the libraries from which OpenCL is called.
#pragma once

#include <string>
#include <vector>

#include "core/api/arguments.hpp"

namespace clshim::findings {

struct CodeModule {
    struct Range {
        Word start;
        Word end;
    };

    std::string path;
    bool is_program = false;
    Word bias = 0; // An address less this is the same in every run.
    Range code{};
    std::vector<Range> wrappers; // Sorted, without the bias.

    bool in_wrapper(const void* site) const;
};

// Null for code that is in no file, such as a JIT compiler's. A module is remembered after dlclose.
const CodeModule* code_module(const void* site);

} // namespace clshim::findings
