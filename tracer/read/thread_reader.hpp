// One thread's calls and notes, in the order in which they began.
#pragma once

#include "tracer/format/call.hpp"
#include "tracer/read/trace_file.hpp"

namespace clshim::read {

struct Remark {
    format::NoteKind kind;
    std::string text;
};

struct Item {
    enum class Is : std::uint8_t { call, note };

    Is is = Is::call;
    const TraceFile* file = nullptr;
    std::size_t process = 0; // Its file's place in the run.
    std::uint32_t tid = 0;
    std::uint64_t offset_ns = 0; // From its process's clock to the run's.
    std::uint64_t time_ns = 0;   // Since the run began.

    format::Call call;
    // It comes from a damaged chunk, or its end is lost: its values cannot be relied on.
    bool doubtful = false;
    std::vector<Remark> remarks; // The findings and injected faults inside the call.

    format::NoteKind note_kind{};
    std::string_view note;
    bool in_call = false; // A call that came earlier has it among its remarks.

    bool is_note(format::NoteKind kind) const { return is == Is::note && note_kind == kind; }
};

class ThreadReader {
public:
    ThreadReader(TraceFile& file, std::size_t process, std::uint32_t tid, std::uint64_t offset_ns);

    // False at the end. In a growing file that is before the call in flight, for now.
    bool advance();
    // Good until the next advance().
    const Item& item() const { return item_; }
    // No item is earlier. It costs no reading.
    std::uint64_t first_time_ns() const { return since_start(chunks_[0].base_ns); }

    // After the file has been scanned again.
    void refresh();
    void give_back_what_is_read() { gives_back_ = true; }
    std::size_t bytes_read() const { return bytes_read_; }

private:
    // Goes through a thread's records one by one.
    struct Position {
        std::size_t next_chunk = 0;
        std::shared_ptr<const Records> records;
        format::Cursor in;
        std::uint64_t time_ns = 0;
        Word site = 0;
        bool passed_gap = false;
    };
    enum class Record : std::uint8_t { none, call, note, detached_exit };

    std::uint64_t since_start(std::uint64_t time_ns) const;
    bool enter_next_chunk(Position& position);
    Record read_record(Position& position, Item& item);
    Record read_record_in_chunk(Position& position, Item& item) const;
    bool find_detached_exit();
    void take_exit(const format::Call& exit);

    TraceFile& file_;
    const std::vector<Chunk>& chunks_;
    Position position_;
    Item item_;

    // The chunk that was loaded last, which may be ahead and hold the end of the item.
    std::size_t loaded_index_ = 0;
    std::shared_ptr<const Records> loaded_;
    std::uint64_t remarks_until_ns_ = 0;
    std::size_t bytes_read_ = 0;
    bool gives_back_ = false;
};

} // namespace clshim::read
