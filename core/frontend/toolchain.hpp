// Finds Clang, and hands jobs to the program that runs it.
#pragma once

#include "core/frontend/job.hpp"

namespace clshim::frontend {

inline constexpr std::string_view clang_advice =
    "clshim reads kernels with Clang 14 or newer. Install it (Debian and Ubuntu: apt install "
    "clang; Fedora: dnf install clang), or set CLSHIM_CLANG to its path.";

// Calls `use` with each installed Clang, best first, until it returns true. $CLSHIM_CLANG, if it is
// set, is the only one.
void for_each_clang(const std::function<bool(const std::string& path)>& use);

// Changes when that Clang or clshim is replaced.
std::string toolchain_identity(const std::string& clang);

Reply run_job(const Job& job);

} // namespace clshim::frontend
