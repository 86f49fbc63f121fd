#include "tracer/read/run.hpp"

#include <algorithm>
#include <filesystem>

#include "core/support/error.hpp"
#include "core/support/text.hpp"
#include "tracer/format/line.hpp"

namespace clshim::read {
namespace {

// Nothing tells when a process on another host has ended.
bool may_be_running(const format::Process& process) {
    static const std::string boot_id(trim(read_file("/proc/sys/kernel/random/boot_id", 100)));
    if (process.boot_id != boot_id) return true;
    try {
        const std::string status = read_file(fmt::format("/proc/{}/status", process.pid), 1 << 20);
        // A main thread that has ended before the others is a zombie too.
        return status.find("\nState:\tZ") == status.npos ||
               status.find("\nThreads:\t1\n") == status.npos;
    } catch (const Error&) {
        return false;
    }
}

} // namespace

Run::Run(std::string location, Mode mode) : location_(std::move(location)), mode_(mode) {
    if (mode != Mode::finished) return;
    open_new_files();
    if (files_.empty() && unreadable_.empty())
        throw Error("{} is empty: that run made no OpenCL call", location_);
    if (files_.empty()) throw Error("{}", unreadable_.begin()->second);
    for (std::size_t i = 0; i < files_.size(); ++i) scan(i, false);
}

void Run::open_new_files() {
    std::vector<TraceFile> found;
    for (const std::string& path : trace_files(location_)) {
        if (opened_.contains(path)) continue;
        try {
            found.emplace_back(path, schemas_);
            total_size_ += std::filesystem::file_size(path);
            opened_.insert(path);
            unreadable_.erase(path);
        } catch (const Error& error) {
            unreadable_[path] = error.what();
        }
    }
    std::ranges::stable_sort(found, {},
                             [](const TraceFile& file) { return file.process().realtime_ns; });
    // Processes of one host share the monotonic clock, and hosts are joined by the wall clock.
    for (TraceFile& file : found) {
        const format::Process& process = files_.emplace_back(std::move(file)).process();
        if (boot_times_.empty()) start_ns_ = process.realtime_ns;
        boot_times_.emplace(process.host + process.boot_id,
                            process.realtime_ns - process.monotonic_ns);
        threads_.emplace_back();
    }
}

std::uint64_t Run::offset_of(const format::Process& process) const {
    return boot_times_.at(process.host + process.boot_id) - start_ns_;
}

ThreadReader Run::read_thread(std::size_t process, std::uint32_t tid) {
    return {files_[process], process, tid, offset_of(files_[process].process())};
}

void Run::scan(std::size_t process, bool growing) {
    files_[process].scan(growing);
    for (const auto& [tid, chunks] : files_[process].threads()) {
        const auto [place, is_new] = threads_[process].emplace(tid, read_thread(process, tid));
        ThreadReader& thread = place->second;
        if (is_new && tid != format::lasting_notes_tid) ++thread_count_;
        if (mode_ == Mode::consuming) thread.give_back_what_is_read();
        thread.refresh();
        waiting_.push_back({thread.first_time_ns(), &thread, false});
        std::push_heap(waiting_.begin(), waiting_.end());
    }
}

bool Run::catch_up() {
    const std::size_t known = files_.size();
    open_new_files();
    bool any = false;
    for (std::size_t i = 0; i < files_.size(); ++i) {
        if (i < known && !files_[i].growing()) continue;
        const bool running = may_be_running(files_[i].process());
        scan(i, running);
        any = any || running;
    }
    return any;
}

const Item* Run::next() {
    if (++items_read_ == 0 && on_progress_) on_progress_();
    for (;;) {
        if (current_ != nullptr && current_->advance()) {
            const Item& item = current_->item();
            if (item.is_note(format::NoteKind::limited)) call_patterns_.emplace(item.note);
            if (waiting_.empty() || item.time_ns <= waiting_[0].time_ns) return &item;
            waiting_.push_back({item.time_ns, current_, true});
            std::push_heap(waiting_.begin(), waiting_.end());
        }
        current_ = nullptr;
        if (waiting_.empty()) return nullptr;
        std::pop_heap(waiting_.begin(), waiting_.end());
        const Waiting earliest = waiting_.back();
        waiting_.pop_back();
        current_ = earliest.thread;
        if (earliest.has_item) return &current_->item();
    }
}

double Run::progress() const {
    std::size_t done = 0;
    for (const auto& threads : threads_) {
        for (const auto& [tid, thread] : threads) done += thread.bytes_read();
    }
    return std::min(static_cast<double>(done) / static_cast<double>(total_size_ + 1), 1.0);
}

std::vector<std::string> Run::problems() const {
    std::vector<std::string> all;
    for (const auto& [path, reason] : unreadable_) all.push_back(reason);
    for (const TraceFile& file : files_)
        std::ranges::move(file.problems(), std::back_inserter(all));
    return all;
}

std::vector<std::string> Run::omissions() const {
    std::vector<std::string> all;
    for (const std::string& patterns : call_patterns_)
        all.push_back("only the calls that match " + patterns + " were recorded");
    std::uint64_t until_ns = 0;
    for (const TraceFile& file : files_) {
        if (file.dropped_until_ns() != 0)
            until_ns = std::max(until_ns, file.dropped_until_ns() + offset_of(file.process()));
    }
    if (until_ns == 0) return all;
    format::Line line;
    (line << "the size limit has dropped calls from the first ").duration(until_ns)
        << " of the run";
    all.emplace_back(line.view());
    return all;
}

} // namespace clshim::read
