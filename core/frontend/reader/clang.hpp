// One run of Clang on a job.
#pragma once

#include "core/frontend/job.hpp"

namespace clshim::frontend {

// Clang knows most built-ins from a table. Its full header has more, and takes ten times as long.
enum class Declarations : std::uint8_t { quick, full };

struct ClangOutput {
    Reply::Verdict verdict;
    std::string log;
    std::string bitcode;
    std::vector<std::string> included;
    std::string header_directory; // Of Clang's own headers.
};

// Calls `meanwhile` while Clang starts. Throws Error.
ClangOutput run_clang(const Job& job, Declarations declarations,
                      const std::function<void()>& meanwhile = {});

// Takes the directory of the embedded headers out of a log or a location.
std::string as_user_named(std::string_view text);

} // namespace clshim::frontend
