// The report for a terminal, and as JSON.
#include <algorithm>

#include "core/support/text.hpp"
#include "tracer/format/line.hpp"
#include "tracer/report/report.hpp"

namespace clshim::report {
namespace {

constexpr std::size_t most_text_rows = 40;
constexpr std::size_t widest_text_cell = 70;

std::string with_commas(std::uint64_t number) {
    std::string digits = std::to_string(number);
    for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(at, ",");
    return digits;
}

std::string scaled(std::uint64_t number, double step, std::array<std::string_view, 5> units) {
    auto value = static_cast<double>(number);
    std::size_t unit = 0;
    for (; value >= step && unit + 1 < units.size(); ++unit) value /= step;
    return fmt::format("{:.{}f} {}", value, unit == 0 ? 0 : 1, units[unit]);
}

std::string shortened(std::string text) {
    if (text.size() <= widest_text_cell) return text;
    std::size_t end = widest_text_cell - 3;
    while ((text[end] & 0xC0) == 0x80) --end;
    return text.substr(0, end) + "...";
}

std::string indented_lines(std::string_view text, std::string_view indent) {
    std::string lines;
    const std::string safe = printable(text, true);
    for (const std::string_view line : split(safe, "\n"))
        lines += fmt::format("{}{}\n", indent, line);
    return lines;
}

std::string table_text(const Table& table) {
    const std::size_t shown = std::min(table.rows.size(), most_text_rows);
    std::vector<std::string> lines(shown + 1);
    std::vector<std::string> beneath(shown + 1);
    for (const std::size_t index : table.filled_columns()) {
        const Column& column = table.columns[index];
        std::vector<std::string> cells{std::string(column.title)};
        for (std::size_t row = 0; row < shown; ++row) {
            const std::string text = cell_text(table.rows[row][index], column.unit);
            if (column.unit == Unit::long_text) beneath[row + 1] += indented_lines(text, "      ");
            cells.push_back(shortened(text));
        }
        const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
        for (std::size_t row = 0; row <= shown && column.unit != Unit::long_text; ++row) {
            lines[row] += column.unit == Unit::text ? fmt::format("  {:<{}}", cells[row], width)
                                                    : fmt::format("  {:>{}}", cells[row], width);
        }
    }
    std::string text = fmt::format("\n{}\n", table.title);
    for (std::size_t row = 0; row <= shown; ++row)
        text += lines[row].substr(0, lines[row].find_last_not_of(' ') + 1) + '\n' + beneath[row];
    if (shown < table.rows.size())
        text +=
            fmt::format("  and {} more, which --format json lists\n", table.rows.size() - shown);
    return text + indented_lines(table.remark, "  ");
}

std::string finding_text(const read::Finding& finding) {
    std::string text =
        fmt::format("  {}: {} [{}]", finding.severity, finding.message, finding.rule);
    if (finding.count > 1) text += fmt::format(" ({} times)", with_commas(finding.count));
    text = printable(text) + '\n';
    if (!finding.fix.empty()) text += indented_lines("fix: " + finding.fix, "    ");
    if (!finding.place.empty()) text += indented_lines("at " + finding.place, "    ");
    for (const std::string& other : finding.related) text += indented_lines("see " + other, "    ");
    return text;
}

template <class Items, class Add>
void add_json_list(format::Line& line, std::string_view key, const Items& items, Add add) {
    line << ",\n\"" << key << "\":[";
    for (const auto& item : items) {
        line << (&item == items.data() ? "\n  " : ",\n  ");
        add(item);
    }
    line << ']';
}

void add_json_row(format::Line& line, const Table& table, const std::vector<Cell>& row) {
    for (std::size_t i = 0; i < row.size(); ++i) {
        line << (i == 0 ? "{\"" : ",\"") << table.columns[i].key << "\":";
        if (const auto* number = std::get_if<std::uint64_t>(&row[i])) {
            line.number(*number);
        } else if (const auto* text = std::get_if<std::string>(&row[i])) {
            line.json(*text);
        } else {
            line << "null";
        }
    }
    line << '}';
}

} // namespace

void Table::sort_by(std::string_view column) {
    const auto index = std::ranges::find(columns, column, &Column::key) - columns.begin();
    std::ranges::stable_sort(rows,
                             [index](const auto& a, const auto& b) { return a[index] > b[index]; });
}

std::vector<std::size_t> Table::filled_columns() const {
    std::vector<std::size_t> filled;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (std::ranges::any_of(
                rows, [i](const auto& row) { return row[i] != Cell() && row[i] != Cell(""); }))
            filled.push_back(i);
    }
    return filled;
}

std::string cell_text(const Cell& cell, Unit unit) {
    if (const auto* text = std::get_if<std::string>(&cell))
        return printable(*text, unit == Unit::long_text);
    const auto* number = std::get_if<std::uint64_t>(&cell);
    if (number == nullptr) return "";
    switch (unit) {
    case Unit::nanoseconds: return std::string(format::Line().duration(*number).view());
    case Unit::bytes: return scaled(*number, 1024, {"B", "KiB", "MiB", "GiB", "TiB"});
    case Unit::bytes_per_second:
        return scaled(*number, 1000, {"B/s", "kB/s", "MB/s", "GB/s", "TB/s"});
    case Unit::percent: return with_commas(*number) + '%';
    default: return with_commas(*number);
    }
}

std::string as_text(const Report& report) {
    std::string text = printable(report.command) + "\n\nFindings\n";
    for (const read::Finding& finding : report.findings) text += finding_text(finding);
    if (report.findings.empty()) text += "  the trace holds none\n";
    if (!report.missing.empty()) text += "\nMissing from the trace\n";
    for (const std::string& what : report.missing) text += indented_lines(what, "  ");
    text += table_text(report.totals);
    for (const Table& table : report.tables) {
        if (!table.rows.empty()) text += table_text(table);
    }
    return text;
}

std::string as_json(const Report& report) {
    format::Line line;
    (line << "{\"command\":").json(report.command);
    add_json_list(line, "findings", report.findings,
                  [&](const read::Finding& finding) { line << finding.json_with_count(); });
    add_json_list(line, "missing", report.missing,
                  [&](const std::string& what) { line.json(what); });
    add_json_row(line << ",\n\"totals\":", report.totals, report.totals.rows[0]);
    for (const Table& table : report.tables)
        add_json_list(line, table.key, table.rows,
                      [&](const auto& row) { add_json_row(line, table, row); });
    return std::string((line << "}\n").view());
}

} // namespace clshim::report
