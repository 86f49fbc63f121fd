// One process's trace file, as its writer sees it.
#pragma once

#include <mutex>
#include <string>

#include "tracer/format/layout.hpp"

namespace clshim::record {

// It keeps no descriptor open, since the program may close or reuse any.
class TraceFile {
public:
    // Creates a file of its own in the directory. Throws Error.
    explicit TraceFile(const std::string& directory);

    // A mapped, zeroed chunk with its magic and size set. The disk space is reserved first: a full
    // disk would otherwise raise SIGBUS in the program. Throws Error, and marks the file.
    format::ChunkHeader* add_chunk(std::size_t least_size, std::uint32_t tid,
                                   std::uint64_t base_ns);
    // Seals and unmaps it. If it is the last, its unused end goes back.
    void close_chunk(format::ChunkHeader* chunk, std::size_t used);

private:
    std::mutex mutex_;
    std::string path_;
    format::FileHeader header_{};
    const format::ChunkHeader* last_chunk_ = nullptr;
};

} // namespace clshim::record
