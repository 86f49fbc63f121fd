// Reads OpenCL C with Clang, in a child process. Nothing here throws, and any thread may call it.
#pragma once

#include <memory>
#include <span>

#include "core/frontend/module.hpp"
#include "core/profile/device_info.hpp"

namespace clshim::frontend {

struct Header {
    std::string name;
    std::string text;
};

struct Outcome {
    // What the OpenCL call should return. CL_COMPILER_NOT_AVAILABLE means that the front end itself
    // could not run, and the log then says what to install.
    cl_int status = CL_SUCCESS;
    std::string log;
    std::shared_ptr<const Module> module; // Null on failure.
};

Outcome build(const profile::DeviceInfo& device, std::string_view source, std::string_view options);
Outcome compile(const profile::DeviceInfo& device, std::string_view source,
                std::string_view options, std::span<const Header> headers);
Outcome link(const profile::DeviceInfo& device,
             std::span<const std::shared_ptr<const Module>> inputs, std::string_view options);
// clBuildProgram on a program that came from a binary.
Outcome build(const profile::DeviceInfo& device, const std::shared_ptr<const Module>& binary,
              std::string_view options);

// Module::digest without running Clang, for any source and options. The two differ only where a
// macro names an included file, which this cannot follow.
std::string source_digest(std::string_view source, std::string_view options,
                          std::span<const Header> headers = {});
// The digest of what link() makes of modules with these digests.
std::string link_digest(std::span<const std::string> inputs, std::string_view options);

// The Clang that builds would try first; empty if there is none.
std::string clang_path();

// The stub device's program binary.
std::string save_binary(const profile::DeviceInfo& device, const Module& module);
// Null if the bytes are damaged or too many, or are another driver's or another device's.
std::shared_ptr<const Module> load_binary(const profile::DeviceInfo& device,
                                          std::string_view bytes);

} // namespace clshim::frontend
