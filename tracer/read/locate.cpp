#include "tracer/read/locate.hpp"

#include <algorithm>
#include <filesystem>

#include "core/support/error.hpp"
#include "core/support/text.hpp"
#include "tracer/read/trace_file.hpp"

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
            Schemas schemas;
            return TraceFile(file, schemas).process().realtime_ns;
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

std::vector<std::string> trace_files(const std::string& location) {
    if (!fs::is_directory(location)) return {location};
    const auto files = trace_files_in(location);
    return {files.begin(), files.end()};
}

} // namespace clshim::read
