// One process's trace file, as a reader sees it. Chunks are copied out, not mapped: the writer may
// shorten the file or use a chunk again, and a long trace has to be read in little memory.
#pragma once

#include <map>
#include <unordered_map>

#include "core/support/files.hpp"
#include "tracer/format/description.hpp"

namespace clshim::read {

struct Chunk {
    std::size_t offset;
    std::uint64_t base_ns;
};

struct Records {
    enum class Are : std::uint8_t {
        verified,
        unsealed, // As far as the thread got.
        cut,
        damaged,
    };

    Are are = Are::cut;
    std::string bytes;
};

// The files of a run mostly describe the same functions.
using Schemas = std::map<std::string, std::shared_ptr<const format::Schema>, std::less<>>;

class TraceFile {
public:
    // Throws Error if it is no trace, is of a newer format, or its description is damaged.
    TraceFile(std::string path, Schemas& schemas);

    const std::string& path() const { return path_; }
    const format::Process& process() const { return process_; }
    const format::Schema& schema() const { return *schema_; }
    // "rank 3 on node7", or "process 4711 on node7".
    std::string label() const;

    // Finds the chunks that are new. While it is growing, what is unfinished is no damage.
    void scan(bool growing);
    bool growing() const { return growing_; }
    // By thread id, in the order in which they were written.
    const std::map<std::uint32_t, std::vector<Chunk>>& threads() const { return threads_; }
    std::shared_ptr<const Records> load(const Chunk& chunk);
    // Frees the disk space of a chunk of a temporary trace.
    void give_back(const Chunk& chunk, const Records& records) const;

    // Whether it lacks its end, so that a call with no end may well have returned.
    bool ends_early() const { return size_ < header_.size || header_.stopped != 0; }
    // A size limit has dropped calls from before this time; 0 if none.
    std::uint64_t dropped_until_ns() const { return header_.dropped_until_ns; }
    // Zeros are what a process leaves that is killed as it takes a chunk, or else are damage.
    bool has_blank_stretch() const { return has_blank_stretch_; }

    // What is missing from it, as far as it has been read.
    std::vector<std::string> problems() const;
    void add_problem(std::string_view what, std::size_t offset);

private:
    void read_description(int fd, Schemas& schemas);
    void find_chunks(int fd);
    void find_finished_chunks(int fd);
    void add_chunk(std::size_t offset, const format::ChunkHeader& header);

    std::string path_;
    format::FileHeader header_{};
    format::Process process_;
    std::shared_ptr<const format::Schema> schema_;

    bool growing_ = false;
    bool has_blank_stretch_ = false;
    std::size_t size_ = 0;
    std::size_t last_offset_ = 0; // Scanning goes on from here.
    std::unordered_map<std::size_t, std::uint64_t> known_bases_;
    std::map<std::uint32_t, std::vector<Chunk>> threads_;
    std::map<std::size_t, std::string> damage_;
};

} // namespace clshim::read
