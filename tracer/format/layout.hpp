// The trace file, version 1. docs/trace-format.md describes it; numbers are little-endian.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clshim::format {

inline constexpr std::uint32_t version = 1;
inline constexpr std::string_view file_extension = ".clshim";
inline constexpr std::array<char, 8> file_magic{'C', 'L', 'S', 'H', 'I', 'M', 'T', 'R'};
inline constexpr std::array<char, 4> chunk_magic{'\xC1', 'C', 'H', 'K'};
// Chunks start at multiples of this, so a reader finds the next one after damage.
inline constexpr std::size_t chunk_alignment = 4096;

struct FileHeader {
    std::array<char, 8> magic;
    std::uint32_t version;
    std::uint32_t description_size; // The process and the functions, right after this header.
    std::uint64_t description_hash;
    // These change while the process runs.
    std::uint64_t size;    // A file that is shorter was cut.
    std::uint64_t stopped; // The errno with which recording ended early, or 0.
    // Under a size limit, chunks are used again. Before this time calls are then missing.
    std::uint64_t dropped_until_ns;
};

// A chunk belongs to one thread, and can be decoded without any other.
struct ChunkHeader {
    std::array<char, 4> magic;
    std::uint32_t size; // With this header.
    std::uint32_t tid;
    // Set with `hash` when the thread moves on. While it is 0, the records end at a zero tag.
    std::uint32_t used;
    std::uint64_t base_ns; // CLOCK_MONOTONIC. Each record gives the time since the one before.
    std::uint64_t hash;
};

// Under a size limit, the chunks of this thread hold the notes that must outlast their calls.
inline constexpr std::uint32_t lasting_notes_tid = 0;

// A record's first byte. It is written last, so a record is there whole or not at all.
enum Tag : std::uint8_t {
    end_tag,
    success_tag,       // The end of the call that the record before began,
    failure_tag,       // the same with a status,
    detached_exit_tag, // and the same after other records, with the call's id and duration.
    note_tag,
    first_call_tag = 16, // Plus the call's id: the start of a call.
    long_call_tag = 255, // The same, with the id after it.
};

// Append, never reorder. Readers pass over kinds that they do not know.
enum class NoteKind : std::uint8_t {
    module,   // Start address, size, load bias and path of a file that holds call sites.
    finding,  // JSON, as in a findings file.
    injected, // The call in flight was made to fail; text that says by what.
    object,   // These three are as in notes.hpp.
    build_log,
    command,
    limited, // Text: the patterns that chose the functions to record.
};

// What the length that starts a sequence counts.
enum class Form : std::uint8_t {
    words, // Numbers and object names.
    bytes,
    pieces, // Sequences of bytes.
    unread, // Nothing: the argument was not readable, or the output was not written.
};

struct Process {
    std::uint64_t pid = 0;
    std::uint64_t parent_pid = 0;
    std::uint64_t monotonic_ns = 0; // The two clocks at one moment, as recording began.
    std::uint64_t realtime_ns = 0;
    std::string host;
    std::string boot_id; // Processes that share one share the monotonic clock.
    std::string rank;    // Under MPI or Slurm; otherwise empty.
    std::string clshim_version;
    std::vector<std::string> command;
};

std::uint64_t hash(const void* bytes, std::size_t size);
// Covers the records and the header's other fields.
std::uint64_t chunk_hash(const ChunkHeader& chunk, std::string_view records);

} // namespace clshim::format
