#include "tracer/findings/delivery.hpp"

#include <bit>

#include "core/api/enums.hpp"
#include "core/settings/session.hpp"
#include "core/support/error.hpp"
#include "core/support/output.hpp"
#include "tracer/record/recorder.hpp"

namespace clshim::findings {
namespace {

std::string consequence(const Report& report) {
    if (report.violation.code == CL_SUCCESS) return ".";
    const std::string code = api::status_text(report.violation.code);
    if (report.violation.tolerated) {
        return fmt::format(
            ",\nso other drivers fail the call with {}, though this profile's driver accepts it.",
            code);
    }
    if (report.fails) return fmt::format(",\nso the call fails with {}.", code);
    return fmt::format(",\nfor which the specification gives {}.", code);
}

// A full disk must not change what the program's call returns.
template <class Failure = Error, class Store, class Step>
void use_or_drop(const Settings& settings, std::optional<Store>& store, Step step) {
    try {
        if (store) step();
    } catch (const Failure& error) {
        store.reset();
        say_warning(fmt::format("{}; later findings are missing from it", error.what()));
        session::mark_incomplete(settings);
    }
}

} // namespace

Severity Report::severity() const {
    return violation.tolerated ? Severity::warning : violation.rule->severity;
}

Entry Report::entry() const {
    std::string detail = violation.detail;
    // A comma or a stop after a quoted log would read as part of it.
    if (detail.find('\n') == detail.npos && !detail.empty()) {
        detail += consequence(*this);
    } else if (violation.code != CL_SUCCESS) {
        detail += fmt::format("\nThe code for this is {}.", api::status_text(violation.code));
    }
    return {.rule = std::string(violation.rule->id),
            .severity = severity(),
            .call = std::string(origin.call->name),
            .status = api::status_text(violation.code),
            .headline = fmt::format("{} {}", origin.call->name, violation.what),
            .detail = detail,
            .fix = violation.fix,
            .count = count,
            .explanation = std::string(violation.rule->explanation)};
}

void note_in_trace(const Entry& entry) {
    if (record::is_tracing() && !entry.suppressed)
        record::note(format::NoteKind::finding, json_text(entry));
}

Delivery::Delivery(const Settings& settings) : settings_(settings), suppressions_(settings) {
    if (settings.has(option::session)) session_ = session_ledger(settings.value(option::session));
    if (!settings.has(option::findings)) return;
    file_.emplace(settings);
    if (!session_) use_or_drop<NoSpace>(settings_, file_, [&] { file_->begin(); });
}

void Delivery::prepare(std::span<const Report> reports) {
    std::vector<Place*> unknown;
    const auto need = [&](Origin origin) {
        if (origin && !places_.contains(origin.site))
            unknown.push_back(&(places_[origin.site] = module_place(origin.site)));
    };
    for (const Report& report : reports) {
        need(report.origin);
        for (const Related& other : report.violation.related) need(other.origin);
    }
    locate(unknown);
}

bool Delivery::deliver(const Report& report) {
    const Origin origin = report.origin;
    Tally*& tally = by_site_[{report.violation.rule, report.severity(), origin.call, origin.site}];
    if (tally != nullptr) return count_again(*tally, report.count), false;

    prepare({&report, 1});
    Entry entry = report.entry();
    entry.place = places_[origin.site];
    for (const auto& [role, other] : report.violation.related) {
        if (other)
            entry.related.push_back({role, std::string(other.call->name), places_[other.site]});
    }
    Tally*& on_same_line = by_key_[entry.key()];
    tally = on_same_line;
    if (tally != nullptr) return count_again(*tally, report.count), false;

    entry.suppressed = suppressions_.cover(entry);
    tally = on_same_line = &tallies_.emplace_back(Tally{std::move(entry)});
    store(*tally, report.quiet);
    return !tally->entry.suppressed && !report.quiet;
}

void Delivery::store(Tally& tally, bool quiet) {
    const Entry& entry = tally.entry;
    use_or_drop(settings_, session_,
                [&] { tally.shared.push_back(&session_->add(session_->lock(), entry)); });
    if (entry.suppressed) return;
    use_or_drop(settings_, file_, [&] { tally.shared.push_back(&file_->add(entry)); });
    note_in_trace(entry);
    constexpr std::array say{say_note, say_warning, say_error};
    if (!quiet) say[static_cast<std::size_t>(entry.severity)](entry.text());
}

void Delivery::count_again(Tally& tally, std::size_t count) {
    tally.entry.count += count;
    for (Counter* counter : tally.shared) *counter += count;
    if (std::has_single_bit(tally.entry.count)) note_in_trace(tally.entry);
    // With no launcher to write the last counts after a crash, keep them within a factor of two.
    if (!session_ && file_ && file_->is_short() && std::has_single_bit(tally.entry.count))
        refresh_file();
}

std::vector<Entry> Delivery::entries() const {
    std::vector<Entry> all;
    all.reserve(tallies_.size());
    for (const Tally& tally : tallies_) all.push_back(tally.entry);
    return all;
}

void Delivery::forget() {
    by_site_.clear();
    by_key_.clear();
    tallies_.clear();
}

void Delivery::refresh_file() {
    use_or_drop(settings_, file_, [&] { file_->refresh(); });
}

} // namespace clshim::findings
