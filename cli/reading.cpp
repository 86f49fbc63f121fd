#include "cli/reading.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "core/support/error.hpp"
#include "core/support/output.hpp"

namespace clshim::cli {
namespace {
namespace filtering {

using enum Option::Verbs;
using enum Option::Value;

constexpr Option calls{
    "calls", both, text, "PATTERN", "Only these functions, such as 'clEnqueue*' or '!clGet*'",
    true};
constexpr Option failed{"failed", both, flag, "", "Only calls that failed or never returned"};
constexpr Option object{
    "object", both, text, "NAME", "Only the life of this object, such as buffer#3", true};
constexpr Option kernel{"kernel", both, text, "PATTERN", "Only what concerns these kernels", true};
constexpr Option pid{"pid", both, text, "PID", "Only this process", true};
constexpr Option rank{"rank", both, text, "RANK", "Only this MPI or Slurm rank", true};
constexpr Option tid{"tid", both, text, "TID", "Only this thread", true};
constexpr Option from{"from", both, text, "TIME", "Only from this time in the run, such as 1.5s"};
constexpr Option to{"to", both, text, "TIME", "Only up to this time"};

} // namespace filtering
} // namespace

std::vector<const Option*> with_filters(std::vector<const Option*> options) {
    options.insert(options.end(), {&filtering::calls, &filtering::failed, &filtering::object,
                                   &filtering::kernel, &filtering::pid, &filtering::rank,
                                   &filtering::tid, &filtering::from, &filtering::to});
    return options;
}

read::Choices choices_from(const Settings& settings) {
    return {settings.values(filtering::calls),  settings.values(filtering::pid),
            settings.values(filtering::rank),   settings.values(filtering::tid),
            settings.values(filtering::kernel), settings.values(filtering::object),
            settings.value(filtering::from),    settings.value(filtering::to),
            settings.has(filtering::failed)};
}

std::string run_location(const Command& command) {
    return read::locate_run(command.operands[0], command.settings.value(run_to_read));
}

int say_what_is_missing(const read::Run& run) {
    for (const std::string& omission : run.omissions()) say_note(omission);
    const auto problems = run.problems();
    for (const std::string& problem : problems) say_warning(problem);
    return problems.empty() ? 0 : 1;
}

read::Sink open_output(const Command& command) {
    const std::string path = command.settings.value(output_file);
    if (path.empty() || path == "-") return print;
    if (path.ends_with(format::file_extension))
        throw Error("{} is named like a trace, and is not written over", path);
    const auto file = std::make_shared<Descriptor>(open_file(path, O_WRONLY | O_CREAT | O_TRUNC));
    return [file, path](std::string_view text) {
        if (!write_all(file->get(), text)) throw Error("cannot write {}: {}", path, errno_text());
    };
}

ProgressLine::ProgressLine(read::Run& run, bool wanted)
    : run_(run), next_(std::chrono::steady_clock::now() + std::chrono::milliseconds(500)) {
    if (!wanted || isatty(STDERR_FILENO) == 0) return;
    run.on_progress([this] {
        const auto now = std::chrono::steady_clock::now();
        if (now < next_) return;
        next_ = now + std::chrono::milliseconds(100);
        shown_ = true;
        standard_error().write(fmt::format("\rreading the trace: {:.0f}%", 100 * run_.progress()));
    });
}

ProgressLine::~ProgressLine() {
    run_.on_progress(nullptr);
    if (shown_) standard_error().write("\r\x1b[K");
}

} // namespace clshim::cli
