#include "tracer/report/report.hpp"
#include "cli/reading.hpp"

namespace clshim::cli {
namespace {

constexpr Option report_format{"format", option::both, option::choice, "text|json|html",
                               "Unless given, it follows from the output file's name"};

int write_report(const Command& command) {
    std::string chosen = command.settings.value(report_format);
    for (const std::string known : {"json", "html"}) {
        if (!command.settings.has(report_format) &&
            command.settings.value(output_file).ends_with('.' + known))
            chosen = known;
    }
    read::Run run(run_location(command));
    const read::Sink sink = open_output(command);
    const report::Report report = (ProgressLine(run), report::analyse(run));
    sink(chosen == "html" ? as_html(report) : chosen == "json" ? as_json(report) : as_text(report));
    return say_what_is_missing(run);
}

} // namespace

Verb report_verb() {
    return {"report",
            "Sum up a trace: findings, time, memory, leaks and waste",
            "TRACE",
            1,
            1,
            {&report_format, &output_file, &run_to_read},
            "  clshim report traces\n"
            "  clshim report traces -o report.html",
            write_report};
}

} // namespace clshim::cli
