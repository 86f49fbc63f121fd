#include "cli/verb.hpp"
#include "core/support/output.hpp"
#include "tracer/format/print.hpp"
#include "tracer/read/run.hpp"

namespace clshim::cli {
namespace {

constexpr Option show_format{"format", option::both, option::choice, "text|jsonl",
                             "Lines for people, or one JSON object per call"};
constexpr Option show_run{"run", option::both, option::text, "ID",
                          "This run, rather than the newest"};

void print_json_line(format::Line& line, const read::Item& item) {
    line << '{';
    print_json_members(line, item.call);
    (line << R"(,"pid":)").number(item.file->process().pid);
    (line << R"(,"tid":)").number(item.tid);
    (line << R"(,"start_ns":)").number(item.time_ns) << R"(,"duration_ns":)";
    (item.call.returned ? line.number(item.call.duration_ns) : line << "null") << "}\n";
}

int show(const Command& command) {
    read::Run run(read::locate_run(command.operands[0], command.settings.value(show_run)));
    const bool json = command.settings.value(show_format) == "jsonl";
    format::Line line;
    while (const read::Item* item = run.next()) {
        if (item->is != read::Item::Is::call) continue;
        if (json) {
            print_json_line(line, *item);
        } else {
            if (run.thread_count() > 1)
                ((line << '[').number(item->file->process().pid) << ':').number(item->tid) << "] ";
            print_text(line, item->call);
            line << '\n';
        }
        if (line.view().size() < 1 << 16) continue;
        print(line.view());
        line.clear();
    }
    print(line.view());
    for (const std::string& problem : run.problems()) say_warning(problem);
    return run.problems().empty() ? 0 : 1;
}

} // namespace

Verb show_verb() {
    return {"show",
            "Print the calls in a trace",
            "TRACE",
            1,
            1,
            {&show_format, &show_run},
            "  clshim show traces\n"
            "  clshim show traces --format jsonl",
            show};
}

} // namespace clshim::cli
