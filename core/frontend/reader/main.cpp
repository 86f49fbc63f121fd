// clshim-compile reads a Job, runs Clang on it, inspects the result with LLVM and writes a Reply.
// It exists to keep LLVM, its signal handlers and its crashes out of the user's program.
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "core/frontend/encoding.hpp"
#include "core/frontend/limits.hpp"
#include "core/frontend/reader/clang.hpp"
#include "core/frontend/reader/inspect.hpp"
#include "core/frontend/reader/llvm.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"

namespace clshim::frontend {
namespace {

// Stops at the record's end, since a fork of the host may keep the pipe open.
std::optional<Job> read_job() {
    std::string bytes;
    std::array<char, 65536> block; // NOLINT(cppcoreguidelines-pro-type-member-init)
    while (!is_whole_record(bytes)) {
        const ssize_t count = read(STDIN_FILENO, block.data(), block.size());
        if (count <= 0) break;
        bytes.append(block.data(), static_cast<std::size_t>(count));
    }
    return decode<Job>(bytes);
}

void set_soft_limit(int resource, rlim_t value) {
    rlimit both{};
    getrlimit(resource, &both);
    both.rlim_cur = std::min(value, both.rlim_max);
    setrlimit(resource, &both);
}

// Terabytes in a build with a sanitizer.
rlim_t data_size_at_start() {
    const std::string pages = read_proc_file("/proc/self/statm");
    const auto columns = split(pages);
    constexpr std::size_t data = 5;
    return columns.size() > data ? std::stoul(std::string(columns[data])) * getpagesize() : 0;
}

bool mentions(std::string_view text, std::string_view word) {
    return text.find(word) != std::string_view::npos;
}

bool may_overload(const Job& job, const ClangOutput& output) {
    const auto overloads = [](std::string_view text) { return mentions(text, "overloadable"); };
    return overloads(job.source) || std::ranges::any_of(job.headers, overloads, &Header::text) ||
           std::ranges::any_of(output.included, [&](const std::string& path) {
               return std::filesystem::is_regular_file(path) &&
                      overloads(read_file(path, limit::source_mib << 20));
           });
}

Builtins builtins_for(const Job& job, const ClangOutput& output) {
    if (!may_overload(job, output)) return {};
    return Builtins(read_file(output.header_directory + "opencl-c.h", limit::source_mib << 20) +
                    job.vendor_builtins);
}

Reply answer(const Job& job) {
    Reply reply;
    try {
        // Loading LLVM takes nearly as long as starting Clang, so the two overlap.
        ClangOutput output = run_clang(job, Declarations::quick, [&] {
            llvm::bind_library_of(job.clang);
            reply.verdict = Reply::Verdict::crashed; // What fails from here on is no missing Clang.
        });
        if (output.verdict == Reply::Verdict::rejected && !job.vendor_builtins.empty() &&
            (mentions(output.log, "undeclared") || mentions(output.log, "implicit declaration"))) {
            output = run_clang(job, Declarations::full);
        }
        reply.log = output.log;
        reply.included = output.included;
        if (output.verdict == Reply::Verdict::accepted)
            reply.module = inspect(output.bitcode, builtins_for(job, output), job.whole_program);
        for (auto& [symbol, location] : reply.module.locations) location = as_user_named(location);
        reply.verdict = output.verdict;
    } catch (const std::exception& error) {
        reply.log += fmt::format("error: {}\n", error.what());
    }
    return reply;
}

} // namespace
} // namespace clshim::frontend

int main() {
    using namespace clshim::frontend;
    // Each embedded header takes a descriptor, and a source whose macros never end must neither
    // hang the program nor fill the machine's memory. Clang inherits these.
    set_soft_limit(RLIMIT_NOFILE, RLIM_INFINITY);
    set_soft_limit(RLIMIT_FSIZE, RLIM_INFINITY);
    set_soft_limit(RLIMIT_CPU, limit::processor_minutes * 60);
    set_soft_limit(RLIMIT_DATA, data_size_at_start() + (limit::memory_gib << 30));
    set_soft_limit(RLIMIT_CORE, 0);

    const std::optional<Job> job = read_job();
    if (!job) {
        clshim::write_all(STDERR_FILENO, "clshim-compile only serves its own version of clshim\n");
        return clshim::exit_usage;
    }
    // LLVM's destructors would only keep the caller waiting.
    _exit(clshim::write_all(STDOUT_FILENO, encode(answer(*job))) ? 0 : 1);
}
