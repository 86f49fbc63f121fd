#include "tracer/findings/findings.hpp"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <mutex>

#include "core/settings/session.hpp"
#include "core/support/error.hpp"
#include "core/support/output.hpp"
#include "core/support/text.hpp"
#include "tracer/findings/call_sites.hpp"
#include "tracer/findings/delivery.hpp"
#include "tracer/findings/history.hpp"
#include "tracer/findings/summary.hpp"

namespace clshim::findings {
namespace {

struct Reporter {
    explicit Reporter(const Settings& settings)
        : settings(settings), delivery(settings), on(settings.value(option::check) != "off"),
          breaks(settings.has(option::debug_break)), alone(!settings.has(option::session)),
          strict(settings.has(option::strict)) {}

    const Settings& settings;
    // Held until a finding is out, so that no other thread passes it as a repeat and crashes.
    std::mutex mutex;
    Delivery delivery;
    const bool on;
    const bool breaks;
    const bool alone; // There is no launcher to sum up.
    const bool strict;
};

Reporter* reporter = nullptr;

bool submit(const Report& report) {
    if (reporter == nullptr || !reporter->on) return false;
    std::unique_lock lock(reporter->mutex);
    const bool printed = reporter->delivery.deliver(report);
    lock.unlock();
    if (printed && reporter->breaks && report.severity() != Severity::note) raise(SIGTRAP);
    return printed;
}

void notify_context(const Invocation& call, const Report& report) {
    const Context* context = call.subject != nullptr ? call.subject->context : nullptr;
    if (context == nullptr || context->notify == nullptr) return;
    const Entry entry = report.entry();
    const std::string text = printable(fmt::format("{} [{}]", entry.message(), entry.rule), true);
    context->notify(text.c_str(), nullptr, 0, context->notify_data);
}

void report_leaks() {
    // A program that leaves everything to exit would otherwise end in pages of notes.
    constexpr std::size_t most_notes = 3;
    const std::vector<Leak> leaks = find_leaks();
    std::vector<Report> reports;
    reports.reserve(leaks.size());
    for (const Leak& leak : leaks) reports.push_back({leak.created, leak.violation, leak.count});
    {
        const std::lock_guard lock(reporter->mutex);
        reporter->delivery.prepare(reports);
    }
    std::size_t notes = 0;
    for (Report& report : reports) {
        const bool is_note = report.severity() == Severity::note;
        report.quiet = is_note && notes == most_notes;
        if (submit(report) && is_note) ++notes;
    }
}

void finish_process() {
    report_leaks();
    const std::lock_guard lock(reporter->mutex);
    const std::vector<Entry> entries = reporter->delivery.entries();
    for (const Entry& entry : entries) {
        if (entry.count > 1) note_in_trace(entry);
    }
    if (!reporter->alone || entries.empty()) return;
    reporter->delivery.refresh_file();
    print_summary(entries);
}

} // namespace

void install(Pipeline& pipeline, const Settings& settings) {
    reporter = new Reporter(settings);
    if (!reporter->on) return;
    watch_for_leaks(pipeline);
    pipeline.at_exit(finish_process);
    // Registered after the model's lock, so that it is taken before it, as in submit().
    pthread_atfork([] { reporter->mutex.lock(); }, [] { reporter->mutex.unlock(); },
                   [] {
                       reporter->mutex.unlock();
                       start_afresh();
                   });
}

bool report(const Invocation& call, const Violation& violation) {
    const Report made{{&call.signature, users_site(call.site)}, violation, 1, call.enforced()};
    const bool printed = submit(made);
    if (call.enforced() && made.severity() == Severity::error) notify_context(call, made);
    return printed;
}

bool report(Origin origin, const Violation& violation, std::size_t count) {
    return submit({origin, violation, count});
}

std::vector<Entry> so_far() {
    if (reporter == nullptr) return {};
    const std::lock_guard lock(reporter->mutex);
    return reporter->delivery.entries();
}

void start_afresh() {
    if (reporter == nullptr) return;
    const std::lock_guard lock(reporter->mutex);
    reporter->delivery.forget();
    disown_live_objects();
}

void enforce_strict(int exit_status) {
    if (exit_status != 0 || !reporter->strict || !reporter->alone) return;
    if (std::ranges::none_of(so_far(), &Entry::fails_strict) &&
        !session::is_incomplete(reporter->settings))
        return;
    // exit() would have done this next.
    fflush(nullptr);
    _exit(exit_strict);
}

} // namespace clshim::findings
