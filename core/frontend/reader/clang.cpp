#include "core/frontend/reader/clang.hpp"

#include <sys/mman.h>
#include <sys/wait.h>

#include <cstring>
#include <filesystem>
#include <iomanip>
#include <sstream>

#include <nlohmann/json.hpp>

#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/process.hpp"
#include "core/support/text.hpp"

namespace clshim::frontend {
namespace {

// The names of included files go to standard output too, ahead of the bitcode. The source is named
// as a file, because for "-" Clang would look in the working directory before any -I.
constexpr std::string_view fixed_arguments =
    "-cc1 -x cl -finclude-default-header -nostdsysteminc -cl-kernel-arg-info -O1 "
    "-disable-llvm-passes -disable-llvm-verifier -disable-free -discard-value-names "
    "-debug-info-kind=line-tables-only -fdebug-compilation-dir=. -ferror-limit 100 "
    "-sys-header-deps -header-include-file /proc/self/fd/1 -emit-llvm-bc -o - /proc/self/fd/0";
constexpr std::string_view bitcode_mark = "BC\xC0\xDE";
constexpr std::string_view base_header = "/opencl-c-base.h";

// A file in memory that Clang inherits, and that lasts as long as this process.
std::string memory_file(std::string_view content) {
    const int file = memfd_create("clshim", 0);
    if (file < 0 || !write_all(file, content))
        throw Error("cannot hold a file for Clang in memory: {}", errno_text());
    return fmt::format("/proc/self/fd/{}", file);
}

// Describes a virtual file system that holds the embedded headers.
std::string header_overlay(const std::vector<Header>& headers) {
    auto files = nlohmann::json::array();
    std::set<std::string> seen;
    for (const Header& header : headers) {
        const std::string path = std::filesystem::path(embedded_path(header)).lexically_normal();
        if (path.ends_with('/') || !seen.insert(path).second) continue;
        files.push_back(
            {{"type", "file"}, {"name", path}, {"external-contents", memory_file(header.text)}});
    }
    // LLVM reads the settings in order, and needs them before the files.
    return memory_file(
        fmt::format(R"({{"version": 0, "use-external-names": false, "roots": {}}})", files.dump()));
}

std::vector<std::string> clang_command(const Job& job, Declarations declarations) {
    std::vector<std::string> command{job.clang};
    for (const std::string_view argument : split(fixed_arguments)) command.emplace_back(argument);
    if (declarations == Declarations::quick) command.emplace_back("-fdeclare-opencl-builtins");
    if (!job.headers.empty()) command.push_back("-ivfsoverlay" + header_overlay(job.headers));
    // Linux takes no argument above 128 KiB, and a -D may hold a whole table.
    std::ostringstream arguments;
    for (const std::string& argument : job.arguments) arguments << std::quoted(argument) << '\n';
    command.push_back('@' + memory_file(arguments.str()));
    return command;
}

void list_included(std::string_view lines, ClangOutput& output) {
    const std::vector<std::string_view> paths = split(lines, "\n");
    for (const std::string_view path : paths) {
        if (!path.ends_with(base_header) || !output.header_directory.empty()) continue;
        output.header_directory = path.substr(0, path.size() - base_header.size() + 1);
    }
    std::set<std::string_view> seen;
    for (const std::string_view path : paths) {
        const bool own =
            !output.header_directory.empty() && path.starts_with(output.header_directory);
        if (!own && seen.insert(path).second) output.included.emplace_back(path);
    }
}

} // namespace

ClangOutput run_clang(const Job& job, Declarations declarations,
                      const std::function<void()>& meanwhile) {
    // Flag 3 marks a system header, about which Clang does not warn.
    const std::string input =
        fmt::format("# 1 \"<device>\" 3\n{}{}\n# 1 \"<source>\"\n{}", job.prelude,
                    declarations == Declarations::full ? job.vendor_builtins : "", job.source);
    const ChildResult result = run_child({.arguments = clang_command(job, declarations),
                                          .input = input,
                                          .keep_descriptors = true,
                                          .meanwhile = meanwhile});
    ClangOutput output{Reply::Verdict::accepted, as_user_named(result.errors)};
    const std::size_t start = std::min(result.output.find(bitcode_mark), result.output.size());
    list_included(std::string_view(result.output).substr(0, start), output);
    output.bitcode = result.output.substr(start);

    const int status = result.status.value_or(0);
    if (WIFSIGNALED(status)) {
        output.verdict = Reply::Verdict::crashed;
        output.log += fmt::format("error: Clang was stopped: {}\n", strsignal(WTERMSIG(status)));
    } else if (status != 0 || output.bitcode.empty()) {
        output.verdict =
            WEXITSTATUS(status) == 1 ? Reply::Verdict::rejected : Reply::Verdict::crashed;
    }
    return output;
}

std::string as_user_named(std::string_view text) {
    std::string result;
    for (std::size_t at = 0; (at = text.find(embedded_directory)) != std::string_view::npos;) {
        result += text.substr(0, at);
        text.remove_prefix(at + embedded_directory.size());
    }
    return result.append(text);
}

} // namespace clshim::frontend
