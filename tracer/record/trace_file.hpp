// One process's trace file, as its writer sees it.
#pragma once

#include <deque>
#include <mutex>
#include <string>

#include "tracer/format/layout.hpp"
#include "tracer/record/destination.hpp"

namespace clshim::record {

// It keeps no descriptor open, since the program may close or reuse any.
class TraceFile {
public:
    // Creates a file of its own in the directory. Throws Error.
    explicit TraceFile(const Storage& storage);

    // A mapped, zeroed chunk with its magic and size set. The disk space is reserved first: a full
    // disk would otherwise raise SIGBUS in the program. Throws Error, and marks the file.
    format::ChunkHeader* add_chunk(std::size_t least_size, std::size_t usual_size,
                                   std::uint32_t tid, std::uint64_t base_ns);
    // Seals and unmaps it. If it is the last, its unused end goes back.
    void close_chunk(format::ChunkHeader* chunk, std::size_t used, std::uint64_t last_ns);

    // Under a size limit, stores the note where it is never dropped, if it is of a kind that has to
    // last. Returns whether it did. Throws as add_chunk does.
    bool keep_note(format::NoteKind kind, std::string_view payload);

private:
    struct Slot {
        std::size_t offset;
        std::size_t size;
        std::uint64_t last_ns; // Of the records in it, if it has been used.
    };
    Slot take_slot(std::size_t size);

    std::mutex mutex_;
    std::string path_;
    format::FileHeader header_{};
    const format::ChunkHeader* last_chunk_ = nullptr;

    const std::size_t max_size_;
    std::map<const format::ChunkHeader*, std::size_t> open_offsets_;
    std::deque<Slot> reusable_; // The oldest first.

    std::mutex notes_mutex_;
    format::ChunkHeader* notes_ = nullptr;
    std::size_t notes_used_ = 0;
    std::size_t notes_total_ = 0;
    std::uint64_t notes_ns_ = 0;
};

} // namespace clshim::record
