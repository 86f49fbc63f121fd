// What the library asks of the clshim-compile program, and what that answers.
#pragma once

#include <cstdint>

#include "core/frontend/compiler.hpp"

namespace clshim::frontend {

// Where Clang finds embedded headers. It exists only in Clang's view of the file system.
inline constexpr std::string_view embedded_directory = "/<embedded>/";

inline std::string embedded_path(const Header& header) {
    return header.name.starts_with('/') ? header.name
                                        : std::string(embedded_directory) + header.name;
}

struct Job {
    std::string clang;
    std::vector<std::string> arguments; // For `clang -cc1`: language, target, macros and paths.
    std::string prelude;
    // Built-ins that are declared only if the source does not compile without them.
    std::string vendor_builtins;
    std::string source;
    std::vector<Header> headers;
    // Nothing will be linked to it, so code that no kernel reaches does not count.
    bool whole_program = false;
};

struct Reply {
    enum class Verdict : std::uint8_t { accepted, rejected, crashed, unavailable };

    Verdict verdict = Verdict::unavailable;
    std::string log;
    Module module;
    std::vector<std::string> included; // The files that Clang read, its own aside.
};

// A reply, with the hashes of the files that it depends on and that its key does not cover.
struct CacheEntry {
    std::string key;
    Reply reply;
    std::map<std::string, std::string> files;
};

struct ProgramBinary {
    std::string device;
    Module module;
};

} // namespace clshim::frontend
