// Finds the files that a source includes, without a compiler.
#pragma once

#include "core/frontend/job.hpp"
#include "core/frontend/options.hpp"

namespace clshim::frontend {

// Without final blanks, and without a last line such as "constant int name = 0;" that nothing uses.
// Libraries add one with a random name to get past a driver's cache; the kernels stay the same.
std::string_view without_unused_tail(std::string_view source);

// Each ends with a slash: embedded headers, then -I, then the working directory.
std::vector<std::string> search_path(const BuildOptions& options, bool has_embedded_headers);

// Every #include that spells out its file counts, whatever #if it is under. So the answer is the
// same for every device.
struct Includes {
    std::map<std::string, std::string> hashes; // By path, as Clang would write it.
    std::string text_digest;                   // Of the source and those files, but of no path.
    bool probes = false;                       // __has_include can depend on any file.
    std::string error;                         // The limit at which the scan stopped.

    bool operator==(const Includes&) const = default;
};

Includes scan_includes(std::string_view source, std::span<const std::string> directories,
                       std::span<const Header> headers);

// A hash that ignores a byte-order mark and the kind of line ending; empty if there is no file.
std::string hash_of_file(const std::string& path);

// What Clang read beyond `scanned`, because a macro named it, and what could come to hide that.
std::map<std::string, std::string> unscanned_files(const Includes& scanned,
                                                   std::span<const std::string> read,
                                                   std::span<const std::string> directories);

} // namespace clshim::frontend
