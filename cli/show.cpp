#include <unistd.h>

#include <thread>

#include "cli/reading.hpp"
#include "core/support/error.hpp"
#include "core/support/output.hpp"
#include "tracer/read/programs.hpp"
#include "tracer/read/stable.hpp"

namespace clshim::cli {
namespace {
namespace showing {

using enum Option::Verbs;
using enum Option::Value;

constexpr Option format{"format", both, choice, "text|jsonl",
                        "Lines for people, or one JSON object per call"};
constexpr Option commands{"commands", both, flag, "",
                          "The device times that --timing recorded, in place of calls"};
constexpr Option times{"times", both, flag, "", "Begin each line with its time in the run"};
constexpr Option stable{"stable", both, flag, "", "Leave out what differs between two runs"};
constexpr Option follow{"follow", both, flag, "", "Go on as the program writes", false, 'f'};
constexpr Option color{"color", both, choice, "auto|always|never", "Whether to use colour"};
constexpr Option extract{"extract", both, path, "DIR",
                         "Write each program's source, options and build log there"};

} // namespace showing

bool wants_colour(const Settings& settings) {
    if (settings.value(showing::color) != "auto") return settings.value(showing::color) == "always";
    const char* refusal = getenv("NO_COLOR");
    const char* terminal = getenv("TERM");
    return isatty(STDOUT_FILENO) != 0 && (refusal == nullptr || *refusal == '\0') &&
           (terminal == nullptr || std::string_view(terminal) != "dumb");
}

read::Layout layout_from(const Settings& settings) {
    for (const Option* other : {&showing::follow, &showing::times, &showing::commands}) {
        if (settings.has(showing::stable) && settings.has(*other))
            throw Error("--stable cannot be combined with --{}", other->name);
    }
    const bool json = settings.value(showing::format) == "jsonl";
    const bool commands = settings.has(showing::commands);
    return {.style = {json, settings.has(showing::stable), !json && wants_colour(settings)},
            .times = settings.has(showing::times),
            .calls = !commands,
            .commands = commands || !json,
            .findings = !commands};
}

// It waits a little after the last process has ended, since a script may start another.
void follow(read::Run& run, read::Listing& listing) {
    constexpr auto pause = std::chrono::milliseconds(50);
    for (int idle_rounds = 0; idle_rounds < 20; std::this_thread::sleep_for(pause)) {
        const std::size_t known = run.files().size();
        const bool running = run.catch_up();
        list(run, listing, print);
        const bool awaited = run.files().empty() && run.problems().empty();
        idle_rounds = running || awaited || run.files().size() != known ? 0 : idle_rounds + 1;
    }
}

void extract(read::Run& run, const std::string& directory) {
    const std::size_t count = (ProgressLine(run), extract_programs(run, directory));
    say_note(count == 0 ? "the trace holds no program"
                        : fmt::format("wrote the files of {} program{} in {}", count,
                                      count == 1 ? "" : "s", directory));
}

int show(const Command& command) {
    const Settings& settings = command.settings;
    const read::Layout layout = layout_from(settings);
    const bool following = settings.has(showing::follow) && !settings.has(showing::extract);
    read::Run run(run_location(command),
                  following ? read::Run::Mode::following : read::Run::Mode::finished);
    read::Listing listing(run, choices_from(settings), layout);
    if (settings.has(showing::extract)) {
        extract(run, settings.value(showing::extract));
    } else if (following) {
        follow(run, listing);
    } else if (layout.style.stable) {
        list_stably(run, choices_from(settings), layout, print);
    } else {
        // A pager owns the terminal, so only output to a file leaves room for it.
        const ProgressLine progress(run, lseek(STDOUT_FILENO, 0, SEEK_CUR) >= 0);
        list(run, listing, print);
    }
    return say_what_is_missing(run);
}

} // namespace

Verb show_verb() {
    return {"show",
            "Print the calls in a trace",
            "TRACE",
            1,
            1,
            with_filters({&showing::format, &showing::commands, &showing::times, &showing::stable,
                          &showing::follow, &showing::color, &showing::extract, &run_to_read}),
            "  clshim show traces --failed\n"
            "  clshim show traces --object buffer#3\n"
            "  clshim show traces --stable > expected.txt",
            show};
}

} // namespace clshim::cli
