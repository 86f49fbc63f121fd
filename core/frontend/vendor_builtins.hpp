#pragma once

#include <set>
#include <string>

namespace clshim::frontend {

// OpenCL C that, together with Clang's full header, declares the functions of these extensions.
// Empty if Clang's quick table of built-ins has them all.
std::string vendor_builtins(const std::set<std::string>& extensions);

} // namespace clshim::frontend
