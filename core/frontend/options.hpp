// The options of clBuildProgram, clCompileProgram and clLinkProgram.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clshim::frontend {

// Whose compiler a device has, as far as that decides what it accepts.
enum class CompilerVendor : std::uint8_t { other, nvidia, amd, intel, arm, qualcomm };

enum class Stage : std::uint8_t { compile, link };

struct BuildOptions {
    // The first thing that the vendor's compiler would refuse. The rest is read all the same.
    std::string error;
    std::vector<std::string> clang_flags;
    std::vector<std::string> include_directories;
    std::string language; // What follows -cl-std=.
    // The options that can change what a kernel computes, in one spelling, for any vendor.
    std::string meaning;
    // The text, as it was written, without vendors' options, -Werror and -cl-std=.
    std::string portable;
    bool argument_info = false;
    bool uniform_groups = false;
    bool warnings_are_errors = false;
    bool rounded_divide_sqrt = false;
    bool create_library = false;
    bool enable_link_options = false;
};

BuildOptions parse_build_options(std::string_view text, Stage stage, CompilerVendor vendor);

} // namespace clshim::frontend
