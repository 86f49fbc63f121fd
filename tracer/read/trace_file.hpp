// One process's trace file, as a reader sees it.
#pragma once

#include <map>
#include <span>

#include "tracer/format/description.hpp"
#include "tracer/format/wire.hpp"

namespace clshim::read {

struct Chunk {
    const format::ChunkHeader* header;
    const format::Byte* end; // Before the header says, if the file was cut.
};

class TraceFile {
public:
    // Throws Error if it is no trace, is of a newer format, or its description is damaged.
    explicit TraceFile(std::string path);
    TraceFile(const TraceFile&) = delete;
    ~TraceFile();

    const std::string& path() const { return path_; }
    const format::Process& process() const { return process_; }
    const format::Schema& schema() const { return *schema_; }
    // By thread id, in the order in which they were written.
    const std::map<std::uint32_t, std::vector<Chunk>>& threads() const { return threads_; }

    // What is missing from it, as far as it has been read.
    const std::vector<std::string>& problems() const { return problems_; }
    void add_problem(std::string_view what, const void* at);

    // Lets the system drop a chunk's pages, so that a long trace is read in little memory.
    static void done_with(const Chunk& chunk);

private:
    void read_description();
    void find_chunks(std::size_t offset);

    std::string path_;
    std::span<const format::Byte> bytes_;
    format::Process process_;
    std::shared_ptr<const format::Schema> schema_;
    std::map<std::uint32_t, std::vector<Chunk>> threads_;
    std::vector<std::string> problems_;
};

} // namespace clshim::read
