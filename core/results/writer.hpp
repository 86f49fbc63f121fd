// Adds to a capture file. All processes of a run share one, so that each content is stored once.
#pragma once

#include <mutex>
#include <optional>

#include "core/results/records.hpp"
#include "core/support/files.hpp"

struct ZSTD_CCtx_s;

namespace clshim::results {

// Every function here throws Error.
class Writer {
public:
    explicit Writer(std::string path);
    ~Writer();

    // Keeps other threads and processes out. Its records count once it is committed, all together.
    class Batch {
    public:
        explicit Batch(Writer& writer);
        Batch(const Batch&) = delete;
        ~Batch();

        bool has(Record kind, const Digest& id) const;
        std::optional<std::string> find(Record kind, const Digest& id) const;
        // These two leave out what is there already, except steps.
        void add(Record kind, const Digest& id, std::string_view payload);
        Digest add_content(std::string_view bytes);
        void commit();

    private:
        void catch_up();
        void read_at(void* place, std::size_t size, std::uint64_t offset) const;
        void write_at(std::string_view bytes, std::uint64_t offset) const;

        Writer& writer_;
        std::lock_guard<std::mutex> guard_;
        // Opened anew each time, as programs close descriptors that they do not know.
        Descriptor file_;
        FileHeader header_;
    };

private:
    struct Place {
        std::uint64_t offset;
        std::uint32_t size;
    };

    const std::string path_;
    std::mutex mutex_;
    std::array<ByDigest<Place>, static_cast<std::size_t>(Record::kinds)> places_;
    std::uint64_t end_ = sizeof(FileHeader); // Of the records in `places_`.
    ZSTD_CCtx_s* compressor_;
};

} // namespace clshim::results
