// The trace of one run: all its processes and threads, merged in the order in which calls began.
#pragma once

#include <deque>
#include <functional>
#include <set>

#include "tracer/read/locate.hpp"
#include "tracer/read/thread_reader.hpp"

namespace clshim::read {

class Run {
public:
    enum class Mode : std::uint8_t {
        finished,
        following, // Its processes may still be writing.
        consuming, // The same, for a temporary trace whose space is given back as it is read.
    };

    // Takes what locate_run gives. Unless it follows, it throws Error if no file can be read.
    explicit Run(std::string location, Mode mode = Mode::finished);

    // Null at the end. Good until the next call.
    const Item* next();

    // When following, after next() has given null: takes in what has been written since. Returns
    // whether any of its processes still runs, as far as this host can tell.
    bool catch_up();

    const std::deque<TraceFile>& files() const { return files_; }
    std::size_t thread_count() const { return thread_count_; }
    // Reads one thread from its start, apart from next().
    ThreadReader read_thread(std::size_t process, std::uint32_t tid);
    // From 0 to 1.
    double progress() const;
    // It is called now and then during next().
    void on_progress(std::function<void()> action) { on_progress_ = std::move(action); }

    // What damage has taken from the trace; complete once it has been read to its end.
    std::vector<std::string> problems() const;
    // What the user's limits have left out; complete at the same time.
    std::vector<std::string> omissions() const;

private:
    struct Waiting {
        std::uint64_t time_ns;
        ThreadReader* thread;
        bool has_item; // Threads are read only when their time has come.

        bool operator<(const Waiting& other) const { return time_ns > other.time_ns; }
    };

    void open_new_files();
    void scan(std::size_t process, bool growing);
    std::uint64_t offset_of(const format::Process& process) const;

    std::string location_;
    Mode mode_;
    Schemas schemas_;
    std::set<std::string> opened_;
    std::map<std::string, std::string> unreadable_;
    std::deque<TraceFile> files_;
    std::set<std::string> call_patterns_;

    std::map<std::string, std::uint64_t> boot_times_; // On the wall clock, by host.
    std::uint64_t start_ns_ = 0;

    std::deque<std::map<std::uint32_t, ThreadReader>> threads_; // Of each file.
    std::size_t thread_count_ = 0;
    std::size_t total_size_ = 0;
    std::function<void()> on_progress_;
    std::uint16_t items_read_ = 0;
    std::vector<Waiting> waiting_; // A heap, with the earliest first.
    ThreadReader* current_ = nullptr;
};

} // namespace clshim::read
