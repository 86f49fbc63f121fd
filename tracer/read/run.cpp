#include "tracer/read/run.hpp"

#include <algorithm>
#include <filesystem>

#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace clshim::read {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> entries_of(const fs::path& directory) {
    std::error_code error;
    std::vector<fs::path> entries(fs::directory_iterator(directory, error), {});
    if (error && error != std::errc::not_a_directory)
        throw Error("cannot read {}: {}", directory.native(), error.message());
    std::ranges::sort(entries);
    return entries;
}

std::vector<fs::path> trace_files_in(const fs::path& directory) {
    auto files = entries_of(directory);
    std::erase_if(files,
                  [](const fs::path& file) { return file.extension() != format::file_extension; });
    return files;
}

// By what the files say, since copying and checking out change their dates.
std::uint64_t start_of_run(const fs::path& directory) {
    for (const fs::path& file : trace_files_in(directory)) {
        try {
            return TraceFile(file).process().realtime_ns;
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): Run says why, if this is the one.
        }
    }
    // Never show an older run in the place of one that cannot be read.
    return static_cast<std::uint64_t>(
        std::chrono::nanoseconds(
            std::chrono::file_clock::to_sys(last_write_time(directory)).time_since_epoch())
            .count());
}

} // namespace

std::string locate_run(const std::string& trace, const std::string& id) {
    if (!fs::is_directory(trace) || !trace_files_in(trace).empty()) return trace;
    std::vector<std::string> runs;
    for (const fs::path& entry : entries_of(trace)) {
        if (!is_directory(entry)) continue;
        // A run whose program never called OpenCL is an empty directory.
        if (is_empty(entry) || !trace_files_in(entry).empty()) runs.push_back(entry.filename());
    }
    if (runs.empty()) throw Error("{} holds no clshim trace", trace);
    if (id.empty())
        return fs::path(trace) / std::ranges::max(runs, {}, [&](const std::string& run) {
                   return start_of_run(fs::path(trace) / run);
               });
    if (std::ranges::count(runs, id) == 0)
        throw Error("{} has no run {}; it has {}", trace, id,
                    list_text({runs.begin(), runs.end()}, "and"));
    return fs::path(trace) / id;
}

Run::Run(const std::string& location) {
    for (const fs::path& file :
         fs::is_directory(location) ? trace_files_in(location) : std::vector<fs::path>{location}) {
        try {
            files_.emplace_back(file);
        } catch (const Error& error) {
            unreadable_.emplace_back(error.what());
        }
    }
    if (files_.empty() && unreadable_.empty())
        throw Error("{} is empty: that run made no OpenCL call", location);
    if (files_.empty()) throw Error("{}", unreadable_[0]);

    // Processes of one host share the monotonic clock, and hosts are joined by the wall clock.
    std::map<std::string, std::uint64_t> boot_times;
    std::uint64_t start = UINT64_MAX;
    for (const TraceFile& file : files_) {
        const format::Process& process = file.process();
        const auto boot =
            boot_times
                .emplace(process.host + process.boot_id, process.realtime_ns - process.monotonic_ns)
                .first;
        start = std::min(start, boot->second + process.monotonic_ns);
    }
    for (TraceFile& file : files_) {
        const std::uint64_t offset =
            boot_times[file.process().host + file.process().boot_id] - start;
        for (const auto& [tid, chunks] : file.threads()) threads_.push_back({{file, tid}, offset});
    }
    for (Thread& thread : threads_) {
        if (advance(thread)) waiting_.push_back(&thread);
    }
    std::ranges::make_heap(waiting_, later);
}

bool Run::advance(Thread& thread) {
    if (!thread.reader.advance()) return false;
    Item& item = thread.reader.item();
    item.call.start_ns = item.time_ns += thread.offset_ns;
    return true;
}

const Item* Run::next() {
    if (current_ != nullptr && advance(*current_)) {
        if (waiting_.empty() || !later(current_, waiting_[0])) return &current_->reader.item();
        waiting_.push_back(current_);
        std::ranges::push_heap(waiting_, later);
    }
    current_ = nullptr;
    if (waiting_.empty()) return nullptr;
    std::ranges::pop_heap(waiting_, later);
    current_ = waiting_.back();
    waiting_.pop_back();
    return &current_->reader.item();
}

std::vector<std::string> Run::problems() const {
    std::vector<std::string> all = unreadable_;
    for (const TraceFile& file : files_)
        all.insert(all.end(), file.problems().begin(), file.problems().end());
    return all;
}

} // namespace clshim::read
