#include "cli/sweep_verdicts.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include "core/support/text.hpp"
#include "tracer/findings/rules.hpp"

namespace clshim::cli {
namespace {

using findings::Entry;

bool is_leak(const Entry& entry) {
    return std::ranges::count(findings::rules(), entry.rule, &findings::Rule::id) > 0;
}

bool is_sure_leak(const Entry& entry) { return is_leak(entry) && entry.fails_strict(); }

// Clean-up code that releases a NULL has still noticed the failure.
bool is_misuse(const Entry& entry) {
    return !is_leak(entry) && entry.fails_strict() && !entry.call.starts_with("clRelease");
}

const Entry* new_finding(const Trial& baseline, const Trial& trial, bool (*wanted)(const Entry&)) {
    const auto found = std::ranges::find_if(trial.findings, [&](const Entry& entry) {
        return wanted(entry) && !entry.suppressed &&
               std::ranges::count(baseline.findings, entry.key(), &Entry::key) == 0;
    });
    return found != trial.findings.end() ? &*found : nullptr;
}

Reaction shown_by(Reaction::Kind kind, const Entry& entry) {
    return {kind, fmt::format("{}, at {}", entry.headline, entry.place.text())};
}

// Lines differ in timings and results anyway, so only their number and their alarm are compared.
std::pair<std::size_t, std::size_t> lines_and_complaints(const Trial& trial) {
    const std::string text = lowercase(trial.output + '\n' + trial.errors);
    std::pair<std::size_t, std::size_t> counts;
    bool ours = false;
    for (const std::string_view line : split(text, "\n")) {
        ours = line.starts_with("clshim: ") || (ours && line.starts_with("  "));
        if (ours) continue;
        ++counts.first;
        if (line.find("error") != line.npos || line.find("fail") != line.npos) ++counts.second;
    }
    return counts;
}

Reaction reaction_of(const Trial& baseline, const Trial& trial) {
    if (!trial.injected) return {Reaction::unreached, "this run did not make the call"};
    if (trial.timed_out)
        return {Reaction::hung, fmt::format("ended after {:.1f} s", trial.duration.count())};
    if (WIFSIGNALED(trial.wait_status))
        return {Reaction::crashed, strsignal(WTERMSIG(trial.wait_status))};
    if (const Entry* misuse = new_finding(baseline, trial, is_misuse))
        return shown_by(Reaction::ignored, *misuse);
    if (trial.wait_status == baseline.wait_status && trial.visits == baseline.visits &&
        lines_and_complaints(trial) == lines_and_complaints(baseline))
        return {Reaction::ignored, "the program carried on as if the call had succeeded"};
    if (const Entry* leak = new_finding(baseline, trial, is_sure_leak))
        return shown_by(Reaction::leaked, *leak);
    return {Reaction::handled};
}

} // namespace

std::vector<Reaction> judge_trials(const Trial& baseline, const std::vector<Trial>& trials) {
    std::vector<Reaction> reactions;
    std::vector<std::pair<std::size_t, const Entry*>> untidy;
    std::size_t tidy = 0;
    for (const Trial& trial : trials) {
        if (reactions.emplace_back(reaction_of(baseline, trial)).kind != Reaction::handled)
            continue;
        if (const Entry* left = new_finding(baseline, trial, is_leak)) {
            untidy.emplace_back(reactions.size() - 1, left);
        } else if (std::ranges::any_of(
                       trial.visits, [](auto& visit) { return visit.starts_with("clRelease"); })) {
            ++tidy;
        }
    }
    // Exiting at once is a fair way to handle an error, unless the program otherwise cleans up.
    if (tidy < untidy.size()) return reactions;
    for (const auto& [index, left] : untidy) reactions[index] = shown_by(Reaction::leaked, *left);
    return reactions;
}

} // namespace clshim::cli
