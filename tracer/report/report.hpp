// What a trace adds up to, as tables and plots. Text, JSON and HTML are three views of it.
#pragma once

#include <variant>

#include "tracer/read/finding.hpp"
#include "tracer/read/run.hpp"

namespace clshim::report {

enum class Unit : std::uint8_t {
    text,
    long_text,
    count,
    nanoseconds,
    bytes,
    bytes_per_second,
    percent
};

struct Column {
    std::string_view key; // In JSON.
    std::string_view title;
    Unit unit;
};

// Nothing stands for what the trace does not tell.
using Cell = std::variant<std::monostate, std::uint64_t, std::string>;

struct Table {
    std::string_view key;
    std::string_view title;
    std::vector<Column> columns;
    std::vector<std::vector<Cell>> rows{};
    std::string_view remark{};

    // The largest first.
    void sort_by(std::string_view column);
    // People are not shown a column that is empty throughout.
    std::vector<std::size_t> filled_columns() const;
};

// Values over equal steps of time, from the run's start. Several series are stacked.
struct Plot {
    struct Series {
        std::string_view name;
        std::vector<double> values;
    };

    std::string_view title;
    Unit unit;
    std::vector<Series> series;
};

struct Report {
    std::string command; // Of the first process.
    std::vector<std::string> missing;
    std::vector<read::Finding> findings; // Errors first.
    Table totals;                        // One row.
    std::vector<Table> tables;
    std::uint64_t duration_ns = 0;
    std::uint64_t step_ns = 0;
    std::vector<Plot> plots;
};

// Reads the run to its end.
Report analyse(read::Run& run);

std::string as_text(const Report& report);
std::string as_json(const Report& report);
std::string as_html(const Report& report);

// "1,024", "35.0us" or "1.5 MiB". Text is made safe for a terminal.
std::string cell_text(const Cell& cell, Unit unit);

} // namespace clshim::report
