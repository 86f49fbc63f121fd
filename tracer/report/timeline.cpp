#include "tracer/report/timeline.hpp"

#include <algorithm>

#include "tracer/format/print.hpp"
#include "tracer/read/finding.hpp"
#include "tracer/report/lifetimes.hpp"

namespace clshim::report {
namespace {

using format::Line;
using read::Item;

// Above any id that Linux gives.
constexpr Word first_made_up_id = Word{1} << 23;

class TimelineWriter {
public:
    TimelineWriter(const read::Run& run, const read::Choices& choices, Line& line)
        : line_(line), filter_(choices, names_), processes_(run.files().size()) {
        // Hosts and containers repeat process ids, and exec keeps one.
        std::set<Word> taken;
        for (std::size_t i = 0; i < processes_.size(); ++i) {
            const read::TraceFile& file = run.files()[i];
            const auto& command = file.process().command;
            const Word pid = file.process().pid;
            processes_[i].pid = taken.insert(pid).second ? pid : next_id_++;
            name_track(i, "process_name", 0,
                       fmt::format("{}, {}", command.empty() ? "" : command[0], file.label()));
            for (const auto& [tid, chunks] : file.threads()) {
                if (tid != format::lasting_notes_tid)
                    name_track(i, "thread_name", tid, fmt::format("thread {}", tid));
            }
        }
    }

    void take(const Item& item) {
        if (item.doubtful) return;
        const std::uint64_t held = lifetimes_.bytes_held(item.process);
        item.is == Item::Is::call ? take_call(item) : take_note(item);
        if (lifetimes_.bytes_held(item.process) == held || !filter_.takes_time(item)) return;
        begin('C', item.process, 0, item.time_ns) << R"(,"name":"device memory","args":{"bytes":)";
        line_.number(lifetimes_.bytes_held(item.process)) << "}}";
    }

private:
    // Commands of one queue may overlap, and slices of one track may not.
    struct Lane {
        Word tid;
        std::uint64_t free_ns;
    };
    struct Process {
        Word pid = 0;
        std::unordered_map<Word, std::vector<Lane>> queues;
        std::set<std::string> findings;
    };

    Line& microseconds(std::uint64_t time_ns) {
        line_.number(time_ns / 1000) << '.';
        for (const unsigned place : {100, 10, 1})
            line_ << static_cast<char>('0' + time_ns / place % 10);
        return line_;
    }

    Line& begin(char phase, std::size_t process, Word tid, std::uint64_t time_ns) {
        line_ << (std::exchange(started_, true) ? ",\n" : "") << R"({"ph":")" << phase
              << R"(","pid":)";
        (line_.number(processes_[process].pid) << R"(,"tid":)").number(tid) << R"(,"ts":)";
        return microseconds(time_ns);
    }

    void name_track(std::size_t process, std::string_view what, Word tid, std::string_view name) {
        begin('M', process, tid, 0) << R"(,"name":")" << what << R"(","args":{"name":)";
        line_.json(name) << "}}";
    }

    void take_call(const Item& item) {
        const format::Call& call = item.call;
        const Function& function = functions_[*call.signature];
        // Events take no device memory.
        if (call.returned && call.status == CL_SUCCESS && function.does != Function::Does::other &&
            function.does < Function::Does::launch)
            lifetimes_.take_call(item, function);
        if (!filter_.takes_call(item)) return;
        begin(call.returned ? 'X' : 'B', item.process, item.tid, item.time_ns);
        if (call.returned) {
            line_ << R"(,"dur":)";
            microseconds(call.duration_ns);
        }
        line_ << R"(,"cat":"call","name":")" << call.signature->name << R"(","args":{)";
        print_json_members(line_, call);
        line_ << "}}";
    }

    Word lane_for(std::size_t process, const format::CommandNote& command) {
        std::vector<Lane>& lanes = processes_[process].queues[command.queue.code];
        auto lane = std::ranges::find_if(
            lanes, [&](const Lane& each) { return each.free_ns <= command.start_ns; });
        if (lane == lanes.end()) {
            lane = lanes.insert(lane, {next_id_++, 0});
            name_track(process, "thread_name", lane->tid,
                       fmt::format("{} {}{}", command.queue.text(),
                                   names_.text_of(process, command.queue),
                                   lanes.size() > 1 ? fmt::format(" ({})", lanes.size()) : ""));
        }
        lane->free_ns = command.end_ns;
        return lane->tid;
    }

    void take_command(const Item& item, const format::CommandNote& command) {
        const Word lane = lane_for(item.process, command);
        begin('X', item.process, lane, command.start_ns) << R"(,"dur":)";
        microseconds(command.duration_ns()) << R"(,"cat":"device","name":)";
        line_.json(names_.describe(item, command)) << R"(,"args":{"queued_ns":)";
        (line_.number(command.queued_ns) << R"(,"submitted_ns":)").number(command.submitted_ns);
        if (command.bytes != 0) (line_ << R"(,"bytes":)").number(command.bytes);
        line_ << "}}";

        constexpr std::string_view flow = R"(,"cat":"flow","name":"enqueue","id":)";
        (begin('s', item.process, command.tid, command.called_ns) << flow).number(++flows_) << '}';
        (begin('f', item.process, lane, command.start_ns) << flow).number(flows_)
            << R"(,"bp":"e"})";
    }

    void mark(const Item& item, std::string_view kind, std::string_view name,
              std::string_view args) {
        if (!filter_.takes_time(item)) return;
        begin('i', item.process, item.tid, item.time_ns)
            << (item.tid != format::lasting_notes_tid ? R"(,"s":"t")" : R"(,"s":"p")")
            << R"(,"cat":")" << kind << R"(","name":)";
        line_.json(name) << R"(,"args":)" << args << '}';
    }

    void take_note(const Item& item) {
        if (const auto command = read::command_of(item)) {
            if (filter_.takes_command(item, *command)) take_command(item, *command);
        } else if (item.note_kind == format::NoteKind::object) {
            names_.learn(item);
            lifetimes_.take_object_note(item);
        } else if (item.note_kind == format::NoteKind::injected) {
            mark(item, "injected", item.note, "{}");
        } else if (item.note_kind == format::NoteKind::finding) {
            const auto finding = read::parse_finding(item.note);
            if (finding && processes_[item.process].findings.insert(finding->key()).second)
                mark(item, "finding", finding->severity + ": " + finding->rule, finding->json);
        }
    }

    Line& line_;
    read::Names names_;
    read::Filter filter_;
    Sites sites_;
    Lifetimes lifetimes_{sites_};
    Functions functions_;
    std::vector<Process> processes_;
    Word next_id_ = first_made_up_id;
    Word flows_ = 0;
    bool started_ = false;
};

} // namespace

void export_timeline(read::Run& run, const read::Choices& choices, const read::Sink& sink) {
    Line line;
    line << R"({"displayTimeUnit":"ns","traceEvents":[)" << '\n';
    TimelineWriter writer(run, choices, line);
    while (const Item* item = run.next()) {
        writer.take(*item);
        read::spill(line, sink);
    }
    sink((line << "\n]}\n").view());
}

} // namespace clshim::report
