// A thread's place in the trace. On the usual path a record takes no lock, allocation or system
// call, and it is in the file's pages as soon as it is committed.
#pragma once

#include <atomic>
#include <functional>
#include <vector>

#include "core/support/thread_state.hpp"
#include "tracer/record/clock.hpp"
#include "tracer/record/destination.hpp"
#include "tracer/record/encode.hpp"

namespace clshim::record {

// Starts recording into a new file there. Throws Error.
void start_writing(const Storage& storage, std::function<void()> on_stop);

// As TraceFile::keep_note.
bool keep_note(format::NoteKind kind, std::string_view payload);

// It is false before that, and again once the file cannot grow.
extern std::atomic<bool> writing;

class ThreadWriter final : public Space {
public:
    static ThreadWriter& current() {
        void* known = this_thread.recorder;
        return known != nullptr ? *static_cast<ThreadWriter*>(known) : make_current();
    }
    // Seals this thread's chunk. A later record starts another.
    static void finish_current();
    // In a forked child, whose mapping is still the parent's file.
    static void abandon_current();

    // Leaves room for the tag, and writes the time.
    [[gnu::always_inline]] Byte* begin() {
        Byte* at = room(record_, 0);
        // Strictly later, so that a start time identifies a call.
        const std::uint64_t now = std::max(clock_.now(), time_ + 1);
        at = format::put_number(at + 1, now - time_);
        pending_time_ = now;
        return at;
    }
    // Takes back all but the time of the record that ends at `end`.
    Byte* begin_again(Byte* end) {
        std::fill(record_, end, 0);
        return format::put_number(record_ + 1, pending_time_ - time_);
    }
    [[gnu::always_inline]] void commit(Byte tag, Byte* end) {
        std::atomic_ref(*record_).store(tag, std::memory_order_release);
        record_ = end;
        time_ = pending_time_;
    }

    std::uint32_t tid() const;
    // Of the record that was begun last.
    std::uint64_t time() const { return pending_time_; }
    // Whether the record of that time is the one before this, in the same chunk.
    bool follows(std::uint64_t time) const { return time_ == time && record_ != first_record_; }
    // A call site is stored as its distance from the one before in the chunk, so it comes last,
    // when the record can no longer move.
    Byte* put_site(Byte* at, Word site) {
        return format::put_number(at, format::zigzag(site - std::exchange(site_, site)));
    }

    // The file that held the last call site.
    Word module_start = 0;
    Word module_size = 0;

private:
    static ThreadWriter& make_current();
    Byte* grow(Byte* at, std::size_t size) override;
    void leave_chunk();

    Byte* record_ = nullptr;
    Byte* first_record_ = nullptr;
    std::uint64_t time_ = 0;
    std::uint64_t pending_time_ = 0;
    Word site_ = 0;
    Clock clock_;
    format::ChunkHeader* chunk_ = nullptr;
    std::vector<Byte> discarded_;
};

} // namespace clshim::record
