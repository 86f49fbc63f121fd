// From the sums to the report's tables.
#include <algorithm>

#include "core/api/enums.hpp"
#include "tracer/report/analysis.hpp"

namespace clshim::report {
namespace {

using enum Unit;

// Fewer repeats than this are no habit.
constexpr std::uint64_t least_habit = 10;

Cell unless_zero(std::uint64_t value) { return value != 0 ? Cell(value) : Cell(); }

void add_duration_columns(Table& table) {
    table.columns.insert(table.columns.end(), {{"total_ns", "total", nanoseconds},
                                               {"mean_ns", "mean", nanoseconds},
                                               {"p50_ns", "median", nanoseconds},
                                               {"p90_ns", "90%", nanoseconds},
                                               {"p99_ns", "99%", nanoseconds},
                                               {"max_ns", "longest", nanoseconds}});
}

void add_row(Table& table, std::vector<Cell> row, const Durations& durations) {
    if (durations.count() != 0) {
        row.insert(row.end(), {durations.total(), durations.total() / durations.count(),
                               durations.percentile(50), durations.percentile(90),
                               durations.percentile(99), durations.longest()});
    }
    row.resize(table.columns.size());
    table.rows.push_back(std::move(row));
}

// Its rows hold a Site in the column "at", until name_places() has run.
constexpr Column at_column{"at", "at", text};

void name_places(std::vector<Table>& tables, Sites& sites) {
    std::vector<Cell*> cells;
    std::vector<Site> numbers;
    for (Table& table : tables) {
        const auto column = std::ranges::find(table.columns, at_column.key, &Column::key);
        if (column == table.columns.end()) continue;
        for (auto& row : table.rows) {
            cells.push_back(&row[column - table.columns.begin()]);
            numbers.push_back(static_cast<Site>(std::get<std::uint64_t>(*cells.back())));
        }
    }
    const auto places = sites.places(numbers);
    for (std::size_t i = 0; i < cells.size(); ++i) *cells[i] = places[i];
}

Table failures_table(const Analysis& sums) {
    Table table{"failures",
                "Failed calls",
                {{"call", "call", text},
                 {"status", "status", text},
                 {"count", "count", count},
                 {"first_ns", "first at", nanoseconds},
                 at_column}};
    for (const auto& [key, failures] : sums.failures) {
        table.rows.push_back({std::string(sums.sites.function(key.first)),
                              key.second ? api::status_text(*key.second) : "never returned",
                              failures.count, failures.first_ns, std::uint64_t{key.first}});
    }
    table.sort_by("count");
    return table;
}

Table injected_table(const Analysis& sums) {
    Table table{
        "injected", "Injected faults", {{"fault", "fault", text}, {"count", "count", count}}};
    for (const auto& [fault, times] : sums.injected) table.rows.push_back({fault, times});
    return table;
}

Table waste_table(const Analysis& sums) {
    Table table{"waste",
                "Waste",
                {{"kind", "kind", text},
                 {"count", "times", count},
                 {"total_ns", "in those calls", nanoseconds},
                 at_column,
                 {"advice", "advice", long_text}}};
    const auto add = [&](std::string kind, Lifetimes::Tally tally, Site site, std::string advice) {
        table.rows.push_back(
            {std::move(kind), tally.count, tally.amount, std::uint64_t{site}, std::move(advice)});
    };
    for (const Builds::Group& group : sums.builds.groups()) {
        if (group.repeats == 0) continue;
        add("repeated build", {group.repeats, group.repeats_ns}, group.site,
            fmt::format("The text of {} was built again with the same options for the same "
                        "devices. Keep the program, or its binary.",
                        group.program));
    }
    for (const auto& [key, tally] : sums.lifetimes.remade()) {
        if (tally.count + 1 < least_habit) continue;
        add(fmt::format("{} remade", key.second), tally, key.first,
            fmt::format("This {} made a {} just like one that it had made before, which was "
                        "released. Create it once, outside the loop.",
                        sums.sites.function(key.first), key.second));
    }
    for (const auto& [site, tally] : sums.needless_finishes) {
        if (tally.count + 1 < least_habit) continue;
        add("clFinish after each launch", tally, site,
            "Nothing was enqueued between this wait and the next launch on the same queue, so the "
            "device stood idle. An in-order queue keeps the order by itself.");
    }
    table.sort_by("total_ns");
    return table;
}

Table calls_table(const Analysis& sums) {
    Table table{"calls",
                "Calls",
                {{"call", "call", text}, {"count", "count", count}, {"failed", "failed", count}}};
    add_duration_columns(table);
    for (const Analysis::Calls& calls : sums.calls) {
        if (calls.name.empty()) continue;
        add_row(
            table,
            {std::string(calls.name), calls.durations.count() + calls.unfinished, calls.failures},
            calls.durations);
    }
    table.sort_by("total_ns");
    return table;
}

Table kernels_table(const Analysis& sums) {
    Table table{
        "kernels", "Kernels", {{"kernel", "kernel", text}, {"launches", "launches", count}}};
    table.remark =
        sums.timed ? "Times are the device's." : "Record with --timing for device times.";
    add_duration_columns(table);
    for (const auto& [name, launches] : std::map(sums.kernels.begin(), sums.kernels.end()))
        add_row(table, {std::string(name), std::max(launches.count, launches.device.count())},
                launches.device);
    table.sort_by(sums.timed ? "total_ns" : "launches");
    return table;
}

Table transfers_table(const Analysis& sums) {
    Table table{"transfers",
                "Transfers",
                {{"call", "call", text},
                 {"count", "count", count},
                 {"bytes", "size", bytes},
                 {"total_ns", "time", nanoseconds},
                 {"bytes_per_second", "bandwidth", bytes_per_second}}};
    table.remark = sums.timed ? "Times are the device's."
                              : "Times are those of blocking calls, and include their wait for "
                                "earlier commands. Record with --timing for the device's.";
    for (const Analysis::Calls& calls : sums.calls) {
        if (calls.transfers == 0) continue;
        const auto [moved, time_ns] = sums.timed ? calls.timed : calls.blocking;
        const double rate = 1e9 * static_cast<double>(moved) / static_cast<double>(time_ns);
        table.rows.push_back({std::string(calls.name), calls.transfers, calls.bytes,
                              unless_zero(time_ns),
                              rate < 1e19 ? Cell(static_cast<std::uint64_t>(rate)) : Cell()});
    }
    table.sort_by("bytes");
    return table;
}

Table builds_table(const Analysis& sums) {
    Table table{"builds",
                "Builds",
                {{"program", "program", text},
                 {"call", "call", text},
                 {"count", "count", count},
                 {"failed", "failed", count},
                 {"total_ns", "time", nanoseconds},
                 {"bytes", "size", bytes},
                 {"options", "options", text},
                 at_column,
                 {"log", "log", long_text}}};
    for (const Builds::Group& group : sums.builds.groups()) {
        table.rows.push_back({group.program, std::string(sums.sites.function(group.site)),
                              group.count, group.failures, group.total_ns, unless_zero(group.size),
                              group.options, std::uint64_t{group.site}, group.log});
    }
    table.sort_by("total_ns");
    return table;
}

Table leaks_table(const Analysis& sums, bool whole) {
    Table table{"leaks",
                "Never released",
                {{"object", "object", text},
                 {"count", "count", count},
                 {"bytes", "size", bytes},
                 {"call", "made by", text},
                 at_column}};
    if (!whole) return table;
    for (const auto& [key, tally] : sums.lifetimes.leaks()) {
        table.rows.push_back({std::string(key.second), tally.count, unless_zero(tally.amount),
                              std::string(sums.sites.function(key.first)),
                              std::uint64_t{key.first}});
    }
    table.sort_by("count");
    table.sort_by("bytes");
    return table;
}

std::string command_line_of(const read::TraceFile& file) {
    return fmt::format("{}", fmt::join(file.process().command, " "));
}

Table processes_table(const Analysis& sums, const read::Run& run, bool whole) {
    Table table{"processes",
                "Processes",
                {{"host", "host", text},
                 {"rank", "rank", text},
                 {"pid", "pid", text},
                 {"calls", "calls", count},
                 {"calls_ns", "in calls", nanoseconds},
                 {"device_ns", "on the device", nanoseconds},
                 {"peak_bytes", "peak memory", bytes},
                 {"devices", "devices", text},
                 {"command", "command", text}}};
    for (std::size_t i = 0; i < run.files().size(); ++i) {
        const format::Process& process = run.files()[i].process();
        const Analysis::Process& own = sums.processes[i];
        table.rows.push_back({process.host, process.rank, std::to_string(process.pid), own.calls,
                              own.calls_ns, sums.timed ? Cell(own.device_ns) : Cell(),
                              whole ? Cell(sums.lifetimes.peak_bytes(i)) : Cell(),
                              fmt::format("{}", fmt::join(own.devices, ", ")),
                              command_line_of(run.files()[i])});
    }
    return table;
}

Table totals_table(const Analysis& sums, bool whole) {
    Analysis::Process all;
    for (const Analysis::Process& process : sums.processes) {
        all.calls += process.calls;
        all.calls_ns += process.calls_ns;
        all.device_ns += process.device_ns;
    }
    std::uint64_t failed = 0;
    for (const auto& [key, failures] : sums.failures) failed += failures.count;
    return {
        "totals",
        "Totals",
        {{"duration_ns", "run time", nanoseconds},
         {"calls", "calls", count},
         {"failed", "failed", count},
         {"calls_ns", "in calls", nanoseconds},
         {"device_ns", "on the device", nanoseconds},
         {"peak_bytes", "peak memory", bytes}},
        {{sums.end_ns, all.calls, failed, all.calls_ns, sums.timed ? Cell(all.device_ns) : Cell(),
          whole ? Cell(sums.lifetimes.peak_bytes()) : Cell()}}};
}

std::vector<read::Finding> merged_findings(const Analysis& sums) {
    std::vector<read::Finding> all;
    for (const auto& [key, finding] : sums.findings) {
        if (!all.empty() && all.back().key() == key.first) {
            all.back().count += finding.count;
        } else {
            all.push_back(finding);
        }
    }
    std::ranges::stable_sort(all, {}, [](const read::Finding& finding) {
        return std::pair(finding.severity != "error", finding.severity != "warning");
    });
    return all;
}

std::vector<Plot> plots_of(const Analysis& sums, bool whole) {
    const auto busy = [&](std::string_view name, History::Activity activity) {
        return Plot::Series{name, sums.history.percent_busy(activity, sums.end_ns)};
    };
    std::vector<Plot> plots;
    if (sums.timed) {
        plots.push_back(
            {"Device activity",
             percent,
             {busy("kernels", History::kernels), busy("transfers", History::transfers)}});
    }
    plots.push_back({"Host time in OpenCL",
                     percent,
                     {busy("calls", History::in_calls), busy("builds", History::in_builds)}});
    if (whole)
        plots.push_back(
            {"Device memory", bytes, {{"held", sums.history.peak_memory(sums.end_ns)}}});
    return plots;
}

} // namespace

Report analyse(read::Run& run) {
    const auto sums = std::make_unique<Analysis>();
    sums->processes.resize(run.files().size());
    while (const read::Item* item = run.next()) sums->take(*item);
    sums->history.reach(sums->end_ns);

    Report report{command_line_of(run.files()[0]), run.problems(), merged_findings(*sums)};
    std::ranges::move(run.omissions(), std::back_inserter(report.missing));
    // A release that is missing would look like a leak.
    const bool whole = report.missing.empty();
    if (!whole)
        report.missing.emplace_back("memory and leaks are left out, since calls are missing");
    report.totals = totals_table(*sums, whole);
    report.tables = {
        failures_table(*sums), injected_table(*sums),     waste_table(*sums),
        kernels_table(*sums),  transfers_table(*sums),    calls_table(*sums),
        builds_table(*sums),   leaks_table(*sums, whole), processes_table(*sums, run, whole)};
    name_places(report.tables, sums->sites);
    report.duration_ns = sums->end_ns;
    report.step_ns = sums->history.step_ns();
    report.plots = plots_of(*sums, whole);
    return report;
}

} // namespace clshim::report
