#include "tracer/record/thread_writer.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/support/error.hpp"
#include "core/support/output.hpp"
#include "tracer/record/trace_file.hpp"

namespace clshim::record {

constinit std::atomic<bool> writing = false;

namespace {

// Small at first, since a program may have thousands of threads that make a few calls each.
constexpr std::size_t largest_usual_chunk = std::size_t{1} << 20;

struct Destination {
    Storage storage;
    std::function<void()> on_stop;
    pthread_key_t thread_end{};
    std::once_flag created{};
    std::unique_ptr<TraceFile> file{};
};
Destination* destination = nullptr;

// A forked child that never calls OpenCL leaves no file.
TraceFile& trace_file() {
    std::call_once(destination->created,
                   [] { destination->file = std::make_unique<TraceFile>(destination->storage); });
    return *destination->file;
}

void restart_in_child() {
    ThreadWriter::abandon_current();
    // The parent's may be locked by a thread that does not exist here.
    destination =
        new Destination{destination->storage, destination->on_stop, destination->thread_end};
}

void stop_writing(const Error& error) {
    if (!writing.exchange(false)) return;
    say_warning(fmt::format("recording has stopped, and the program goes on: {}", error.what()));
    destination->on_stop();
}

} // namespace

bool keep_note(format::NoteKind kind, std::string_view payload) {
    try {
        return destination->storage.max_size != 0 && trace_file().keep_note(kind, payload);
    } catch (const Error& error) {
        stop_writing(error);
        return true;
    }
}

void start_writing(const Storage& storage, std::function<void()> on_stop) {
    Clock::start_calibration();
    destination = new Destination{storage, std::move(on_stop)};
    destination->file = std::make_unique<TraceFile>(storage);
    std::call_once(destination->created, [] {});
    pthread_key_create(&destination->thread_end, [](void* writer) {
        ThreadWriter::finish_current();
        delete static_cast<ThreadWriter*>(writer);
        this_thread.recorder = nullptr;
    });
    pthread_atfork(nullptr, nullptr, restart_in_child);
    writing = true;
}

ThreadWriter& ThreadWriter::make_current() {
    auto* writer = new ThreadWriter;
    writer->time_ = writer->clock_.now();
    this_thread.recorder = writer;
    pthread_setspecific(destination->thread_end, writer);
    return *writer;
}

void ThreadWriter::finish_current() {
    if (auto* writer = static_cast<ThreadWriter*>(this_thread.recorder)) writer->leave_chunk();
}

void ThreadWriter::abandon_current() {
    auto* writer = static_cast<ThreadWriter*>(this_thread.recorder);
    if (writer == nullptr) return;
    writer->chunk_ = nullptr;
    writer->module_size = 0;
    writer->leave_chunk();
}

std::uint32_t ThreadWriter::tid() const {
    return chunk_ != nullptr ? chunk_->tid : static_cast<std::uint32_t>(gettid());
}

void ThreadWriter::leave_chunk() {
    if (chunk_ != nullptr)
        trace_file().close_chunk(chunk_, static_cast<std::size_t>(record_ - first_record_), time_);
    chunk_ = nullptr;
    record_ = first_record_ = limit_ = nullptr;
}

Byte* ThreadWriter::grow(Byte* at, std::size_t size) {
    std::vector<Byte> begun(record_, at);
    // What was begun must not look like a record, or a part of one, in the chunk that it leaves.
    std::fill(record_, at, 0);
    const std::size_t usual =
        chunk_ != nullptr ? std::min(std::size_t{chunk_->size} * 2, largest_usual_chunk) : 0;
    // Doubling keeps a record of many pieces from moving again and again.
    const std::size_t needed = sizeof *chunk_ + 2 * begun.size() + size;
    leave_chunk();
    try {
        if (needed > UINT32_MAX / 2) throw Error("a call's arguments are too large to record");
        if (writing)
            chunk_ =
                trace_file().add_chunk(needed, usual, static_cast<std::uint32_t>(gettid()), time_);
    } catch (const Error& error) {
        stop_writing(error);
    }
    if (chunk_ == nullptr) discarded_.resize(needed);
    record_ = first_record_ =
        chunk_ != nullptr ? reinterpret_cast<Byte*>(chunk_ + 1) : discarded_.data();
    limit_ = record_ + (chunk_ != nullptr ? chunk_->size - sizeof *chunk_ : needed);
    site_ = 0;
    return std::ranges::copy(begun, record_).out;
}

} // namespace clshim::record
