// Code that only passes calls on. A finding is placed at the first frame that is none of it.
#pragma once

#include <string_view>

namespace clshim::findings {

// By a function's mangled name.
bool is_wrapper_symbol(std::string_view symbol);
// By the source file that it is written in.
bool is_wrapper_source(std::string_view path);
// By the library that it is in.
bool is_wrapper_module(std::string_view path);

} // namespace clshim::findings
