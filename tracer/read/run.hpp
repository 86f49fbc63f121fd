// The trace of one run: all its processes and threads, merged in the order in which calls began.
#pragma once

#include <deque>

#include "tracer/read/thread_reader.hpp"

namespace clshim::read {

// The directory of one run, or one file. `trace` is that already, or an output directory, of which
// it takes the run with this id or else the newest. Throws Error.
std::string locate_run(const std::string& trace, const std::string& id = "");

class Run {
public:
    // Takes what locate_run gives. Throws Error if no file can be read.
    explicit Run(const std::string& location);

    // Null at the end. Good until the next call.
    const Item* next();

    const std::deque<TraceFile>& files() const { return files_; }
    std::size_t thread_count() const { return threads_.size(); }
    // What is missing from the trace; complete once it has been read to its end.
    std::vector<std::string> problems() const;

private:
    struct Thread {
        ThreadReader reader;
        std::uint64_t offset_ns; // From its process's clock to the run's.
    };
    static bool later(Thread* a, Thread* b) {
        return a->reader.item().time_ns > b->reader.item().time_ns;
    }
    static bool advance(Thread& thread);

    std::deque<TraceFile> files_;
    std::deque<Thread> threads_;
    std::vector<Thread*> waiting_; // A heap, with the earliest first.
    Thread* current_ = nullptr;
    std::vector<std::string> unreadable_;
};

} // namespace clshim::read
