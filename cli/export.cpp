#include "cli/reading.hpp"
#include "tracer/report/timeline.hpp"

namespace clshim::cli {
namespace {

int export_run(const Command& command) {
    read::Run run(run_location(command));
    // A bad choice is refused before the output is written over.
    const read::Listing checked(run, choices_from(command.settings), {});
    {
        const ProgressLine progress(run, command.settings.has(output_file));
        report::export_timeline(run, choices_from(command.settings), open_output(command));
    }
    return say_what_is_missing(run);
}

} // namespace

Verb export_verb() {
    return {"export",
            "Write a trace as a timeline for Perfetto",
            "TRACE",
            1,
            1,
            with_filters({&output_file, &run_to_read}),
            "  clshim export traces -o timeline.json\n"
            "  clshim export traces --from 2s --to 2.5s -o part.json",
            export_run};
}

} // namespace clshim::cli
