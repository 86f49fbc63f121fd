// One thread's calls and notes, in the order in which they began.
#pragma once

#include "tracer/format/call.hpp"
#include "tracer/read/trace_file.hpp"

namespace clshim::read {

struct Item {
    enum class Is : std::uint8_t { call, note };

    Is is = Is::call;
    const TraceFile* file = nullptr;
    std::uint32_t tid = 0;
    std::uint64_t time_ns =
        0; // CLOCK_MONOTONIC from a ThreadReader; from a Run, since the run began.
    format::Call call;
    format::NoteKind note_kind{};
    std::string_view note;
};

class ThreadReader {
public:
    ThreadReader(TraceFile& file, std::uint32_t tid);

    // False at the end. The item's bytes last as long as the file.
    bool advance();
    Item& item() { return item_; }

private:
    // Goes through a thread's records one by one.
    struct Position {
        std::span<const Chunk> chunks_ahead;
        const Chunk* chunk = nullptr;
        format::Cursor in;
        std::uint64_t time_ns = 0;
        Word site = 0;
    };
    enum class Record : std::uint8_t { none, call, note, detached_exit };

    bool enter_next_chunk(Position& position);
    Record read_record(Position& position, Item& item);
    Record read_record_in_chunk(Position& position, Item& item) const;
    void find_detached_exit();

    TraceFile& file_;
    Position position_;
    Item item_;
};

} // namespace clshim::read
