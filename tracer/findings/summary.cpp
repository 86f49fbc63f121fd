#include "tracer/findings/summary.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/support/output.hpp"
#include "core/support/text.hpp"

namespace clshim::findings {

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void print_summary(std::span<const Entry> entries) {
    constexpr std::size_t most_rows = 20;
    std::string totals;
    std::string rows;
    std::size_t listed = 0;
    for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
        std::size_t count = 0;
        for (const Entry& entry : entries) {
            if (entry.severity != severity || entry.suppressed) continue;
            ++count;
            if (!entry.fails_strict() || ++listed > most_rows) continue;
            rows +=
                fmt::format("  {:>6}x {:7} {}: {} at {}\n", entry.count, severity_name(severity),
                            entry.rule, entry.call, printable(entry.place.text()));
        }
        if (count > 0)
            totals += (totals.empty() ? "" : ", ") + counted(count, severity_name(severity));
    }
    if (totals.empty()) totals = "no findings";
    if (const auto suppressed = std::ranges::count_if(entries, &Entry::suppressed); suppressed > 0)
        totals += fmt::format(" ({} suppressed)", suppressed);
    if (listed > most_rows) rows += fmt::format("  and {} more\n", listed - most_rows);
    standard_error().write(fmt::format("clshim: summary: {}\n{}", totals, rows));
}

} // namespace clshim::findings
