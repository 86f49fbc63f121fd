// The capture file, which docs/recorded-results.md defines. Users commit these files, so nothing
// here may change without a new version.
#pragma once

#include <array>

#include "core/results/digest.hpp"

namespace clshim::results {

inline constexpr std::string_view file_name = "results.capture";
inline constexpr std::array<char, 8> file_mark{'c', 'l', 's', 'h', 'i', 'm', 'R', '\0'};
inline constexpr std::uint64_t file_version = 1;

struct FileHeader {
    std::array<char, 8> mark = file_mark;
    std::uint64_t version = file_version;
    std::uint64_t created_ns = 0;
    // Of the finished records. This tells a file that was cut short from one whose writer died.
    std::uint64_t size = sizeof(FileHeader);
    std::uint64_t checksum = 0;

    std::uint64_t right_checksum() const;
    // Throws Error unless it is a sound header of this version.
    static FileHeader read(int fd, const std::string& path);
};

enum class Record : std::uint32_t {
    device,    // The text of a profile.
    program,   // ProgramText
    binary,    // The digest of the program that a vendor's binary was built from.
    answer,    // What the driver said of a kernel.
    chunk,     // A zstd frame.
    content,   // Content
    launch,    // Launch
    footprint, // For each argument of that launch, the content that marks what it wrote.
    step,      // That launch ran, in a process with this command_digest().
    kinds,
};

// What precedes each record's payload.
struct Frame {
    std::uint64_t checksum = 0;
    Record kind{};
    std::uint32_t size = 0;
    Digest id;

    std::uint64_t right_checksum(std::string_view payload) const;
};

// It serves only to say how a program has changed.
struct ProgramText {
    std::string options;
    Digest source;
};
inline auto fields(ProgramText& p) { return std::tie(p.options, p.source); }

// Of this process's arguments, and of its program's name without the directory.
Digest command_digest();

[[noreturn]] void refuse_damaged(const std::string& path, std::string_view reason);

} // namespace clshim::results
