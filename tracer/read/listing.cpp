#include "tracer/read/listing.hpp"

#include <algorithm>

#include "core/support/text.hpp"
#include "tracer/format/print.hpp"

namespace clshim::read {
namespace {

using format::Line;
using format::NoteKind;

void add_json_origin(Line& line, const Item& item, Word tid) {
    const format::Process& process = item.file->process();
    if (!process.rank.empty()) {
        (line << R"(,"host":)").json(process.host);
        (line << R"(,"rank":)").json(process.rank);
    }
    (line << R"(,"pid":)").number(process.pid);
    (line << R"(,"tid":)").number(tid);
}

} // namespace

Listing::Listing(const Run& run, const Choices& choices, Layout layout)
    : run_(run), layout_(layout), filter_(choices, names_) {}

void Listing::add(Line& line, const Item& item) {
    if (item.is == Item::Is::call) {
        if (!filter_.takes_call(item) || !layout_.calls) return;
        return layout_.style.json ? add_json_call(line, item) : add_call(line, item);
    }
    names_.learn(item);
    if (const auto command = layout_.commands ? command_of(item) : std::nullopt) {
        if (!filter_.takes_command(item, *command)) return;
        layout_.style.json ? add_json_command(line, item, *command)
                           : add_command(line, item, *command);
    } else if (item.is_note(NoteKind::finding)) {
        const auto finding = new_finding(item, item.note);
        if (!finding) return;
        findings_seen_.emplace(item.process, finding->key());
        if (!item.in_call && !layout_.style.json && filter_.takes_finding(item))
            add_finding(line, *finding);
    }
}

// A finding is noted again as its count grows.
std::optional<Finding> Listing::new_finding(const Item& item, std::string_view note) const {
    auto finding = layout_.findings ? parse_finding(note) : std::nullopt;
    if (finding && findings_seen_.contains({item.process, finding->key()})) return std::nullopt;
    return finding;
}

void Listing::begin_line(Line& line, const Item& item, Word tid, std::uint64_t time_ns) const {
    const bool origins = layout_.origins && run_.thread_count() > 1;
    if (!layout_.times && !origins) return;
    line << layout_.style.paint(format::faint);
    if (layout_.times) {
        // The leading 1 keeps the zeros.
        const std::string fraction = std::to_string(1'000'000 + time_ns / 1000 % 1'000'000);
        line.number(time_ns / 1'000'000'000) << '.' << std::string_view(fraction).substr(1) << "s ";
    }
    if (origins) {
        line << '[';
        if (!item.file->process().rank.empty()) line << printable(item.file->label()) << ' ';
        (line.number(item.file->process().pid) << ':').number(tid) << "] ";
    }
    line << layout_.style.paint(format::plain_text);
}

void Listing::add_call(Line& line, const Item& item) const {
    begin_line(line, item, item.tid, item.time_ns);
    if (item.doubtful) line << "damaged, may be wrong: ";
    print_text(line, item.call, layout_.style,
               item.doubtful ? " has no recorded end" : " never returned");
    line << '\n';
    for (const Remark& remark : item.remarks) {
        if (remark.kind == NoteKind::injected) {
            line << "  " << layout_.style.paint(format::yellow)
                 << "injected:" << layout_.style.paint(format::plain_text) << ' '
                 << printable(remark.text) << '\n';
        } else if (const auto finding = new_finding(item, remark.text)) {
            add_finding(line, *finding);
        }
    }
}

void Listing::add_finding(Line& line, const Finding& finding) const {
    const format::Style& style = layout_.style;
    line << "  " << style.paint(finding.severity == "error" ? format::red : format::yellow)
         << printable(finding.severity) << ':' << style.paint(format::plain_text) << ' ';
    // Messages hold addresses, and places hold paths.
    if (!style.stable) line << printable(finding.message) << ' ';
    line << '[' << printable(finding.rule) << ']';
    if (!style.stable && !finding.place.empty()) line << " at " << printable(finding.place);
    line << '\n';
}

void Listing::add_command(Line& line, const Item& item, const format::CommandNote& command) const {
    begin_line(line, item, command.tid, command.start_ns);
    line << layout_.style.paint(format::cyan);
    print_text(line, command, names_.describe(item, command));
    line << layout_.style.paint(format::plain_text) << '\n';
}

void Listing::add_json_call(Line& line, const Item& item) const {
    line << '{';
    print_json_members(line, item.call, layout_.style);
    if (!layout_.style.stable) {
        add_json_origin(line, item, item.tid);
        (line << R"(,"start_ns":)").number(item.time_ns) << R"(,"duration_ns":)";
        item.call.returned ? line.number(item.call.duration_ns) : line << "null";
    }
    if (item.doubtful) line << R"(,"damaged":true)";
    if (!item.remarks.empty()) add_json_remarks(line, item);
    line << "}\n";
}

void Listing::add_json_remarks(Line& line, const Item& item) const {
    bool any = false;
    for (const Remark& remark : item.remarks) {
        const auto found =
            remark.kind == NoteKind::finding ? new_finding(item, remark.text) : std::nullopt;
        if (!found) continue;
        line << (std::exchange(any, true) ? "," : R"(,"findings":[)");
        layout_.style.stable ? (line << R"({"rule":)").json(found->rule) << '}'
                             : line << found->json;
    }
    if (any) line << ']';
    const auto injected = std::ranges::find(item.remarks, NoteKind::injected, &Remark::kind);
    if (injected != item.remarks.end()) (line << R"(,"injected":)").json(injected->text);
}

void Listing::add_json_command(Line& line, const Item& item,
                               const format::CommandNote& command) const {
    line << R"({"command":")" << item.file->schema().find(command.call_id)->name << R"(","queue":")"
         << command.queue.text() << R"(","kernel":)";
    command.kernel.code != 0 ? line.json(names_.describe(item, command)) : line << "null";
    (line << R"(,"bytes":)").number(command.bytes);
    add_json_origin(line, item, command.tid);
    (line << R"(,"queued_ns":)").number(command.queued_ns);
    (line << R"(,"submitted_ns":)").number(command.submitted_ns);
    (line << R"(,"start_ns":)").number(command.start_ns);
    (line << R"(,"end_ns":)").number(command.end_ns) << "}\n";
}

void list(Run& run, Listing& listing, const Sink& sink) {
    Line line;
    while (const Item* item = run.next()) {
        listing.add(line, *item);
        spill(line, sink);
    }
    spill(line, sink, 1);
}

} // namespace clshim::read
