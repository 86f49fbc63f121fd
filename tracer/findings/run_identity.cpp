#include "tracer/findings/run_identity.hpp"

#include <unistd.h>

#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"
#include "tracer/record/run_id.hpp"

namespace clshim::findings {
namespace {

constexpr std::size_t proc_file_limit = 1 << 24;

struct Process {
    explicit Process(std::string_view pid) : id(pid) {
        const std::string status = read_file("/proc/" + id + "/stat", proc_file_limit);
        // The name before these may hold anything.
        const auto fields = split(std::string_view(status).substr(status.rfind(')') + 1));
        parent = fields.at(1);
        group = fields.at(2);
        has_terminal = fields.at(4) != "0";
        start_time = fields.at(19);
    }

    bool was_started_with(const std::string& variable) const {
        const std::string all = '\0' + read_file("/proc/" + id + "/environ", proc_file_limit);
        return all.find('\0' + variable + '\0') != all.npos;
    }

    std::string id, parent, group, start_time;
    bool has_terminal;
};

// The command that the user gave the variable to: a script, make or ctest, or this program itself.
std::string outermost_process_with(const std::string& variable) {
    std::string identity = std::to_string(getpid());
    try {
        for (Process outermost(identity);;) {
            identity = fmt::format("process {} started at {}", outermost.id, outermost.start_time);
            const Process parent(outermost.parent);
            // Each command of an interactive shell is a run of its own.
            const bool controls_jobs = parent.has_terminal && parent.group != outermost.group;
            if (controls_jobs || !parent.was_started_with(variable)) break;
            outermost = parent;
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the rest are not ours to see.
    }
    return identity;
}

} // namespace

std::string run_identity(const Settings& settings) {
    if (settings.has(option::run) || !record::job_rank().empty()) return record::run_id(settings);
    return outermost_process_with(Settings::variable_name(option::findings) + '=' +
                                  settings.value(option::findings));
}

} // namespace clshim::findings
