#include "cli/summary.hpp"

#include <sys/wait.h>

#include <algorithm>

#include "core/settings/session.hpp"
#include "core/support/error.hpp"
#include "core/support/output.hpp"
#include "tracer/faults/fault.hpp"
#include "tracer/findings/findings_file.hpp"
#include "tracer/findings/summary.hpp"
#include "tracer/findings/suppressions.hpp"
#include "tracer/record/run_id.hpp"

namespace clshim::cli {
namespace {

// Other launchers may write to the same findings file.
bool run_is_shared = false;

bool finish_findings_file(const Settings& settings) {
    if (!settings.has(option::findings)) return true;
    try {
        findings::FindingsFile file(settings);
        file.refresh();
        if (!run_is_shared) file.remove_ledger();
        return true;
    } catch (const Error& error) {
        say_error(error.what());
        return false;
    }
}

} // namespace

void begin_summary(Settings& settings) {
    const findings::Suppressions valid(settings);
    if (!settings.has(option::findings)) return;
    run_is_shared = settings.has(option::run) || !record::job_rank().empty();
    settings.set(option::run, {record::run_id(settings)});
    findings::FindingsFile(settings).begin();
}

int sum_up(const Settings& settings, int wait_status) {
    const auto entries = findings::session_entries(settings.value(option::session));
    const bool called = session::has_word(settings, session::called);
    if (!called) say_warning("no OpenCL call was seen");
    if (called && settings.has(option::fail) && !session::has_word(settings, faults::injected_word))
        say_warning("no fault was injected: the program never made the call that --fail names");
    if (!entries.empty()) findings::print_summary(entries);
    const bool written = finish_findings_file(settings) && !session::is_incomplete(settings);

    if (WIFSIGNALED(wait_status) || WEXITSTATUS(wait_status) != 0) return WEXITSTATUS(wait_status);
    if (session::has_word(settings, session::lacks_results)) {
        say_error("the capture lacks the results of a launch");
        return exit_strict;
    }
    const bool clean =
        called && written && std::ranges::none_of(entries, &findings::Entry::fails_strict);
    return settings.has(option::strict) && !clean ? exit_strict : 0;
}

} // namespace clshim::cli
