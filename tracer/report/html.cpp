// The report as one page that needs nothing else. Its size does not grow with the number of calls.
#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/format.h>

#include "core/support/text.hpp"
#include "tracer/report/page.hpp"
#include "tracer/report/report.hpp"

namespace clshim::report {
namespace {

constexpr std::size_t most_html_rows = 300;

// Of a plot, in the units of its view box.
constexpr double plot_left = 70;
constexpr double plot_width = 1020;
constexpr double plot_top = 6;
constexpr double plot_height = 72;

std::string escaped(std::string_view text) {
    std::string html;
    for (const char letter : printable(text, true)) {
        if (std::string_view("&<>\"'").find(letter) == std::string_view::npos) {
            html += letter;
        } else {
            html += fmt::format("&#{};", static_cast<int>(letter));
        }
    }
    return html;
}

std::string_view class_of(Unit unit) {
    return unit == Unit::text ? " class=text" : unit == Unit::long_text ? " class=prose" : "";
}

std::string cell_html(const Cell& cell, const Column& column, std::uint64_t largest) {
    const std::string text = escaped(cell_text(cell, column.unit));
    if (const auto* number = std::get_if<std::uint64_t>(&cell)) {
        const double part = 100 * static_cast<double>(*number) / static_cast<double>(largest);
        return fmt::format("<td data-value={}{}>{}", *number,
                           largest != 0 ? fmt::format(" style='--part:{:.0f}%'", part) : "", text);
    }
    if (text.find('\n') == text.npos) return fmt::format("<td{}>{}", class_of(column.unit), text);
    return fmt::format("<td{}><details><summary>{}</summary><pre>{}</pre></details>",
                       class_of(column.unit), column.title, text);
}

// A table's time is also shown as bars.
std::uint64_t full_bar(const Table& table, std::size_t column) {
    std::uint64_t largest = 0;
    for (const auto& row : table.rows) {
        if (const auto* number = std::get_if<std::uint64_t>(&row[column]))
            largest = std::max(largest, *number);
    }
    return table.columns[column].key == "total_ns" && table.rows.size() > 1 ? largest : 0;
}

std::string table_html(const Table& table) {
    if (table.rows.empty()) return "";
    std::string html =
        fmt::format("<section id={}><h2>{}</h2><table><thead><tr>", table.key, table.title);
    std::vector<std::string> rows(std::min(table.rows.size(), most_html_rows), "<tr>");
    for (const std::size_t index : table.filled_columns()) {
        const Column& column = table.columns[index];
        html += fmt::format("<th{}><button>{}</button>", class_of(column.unit), column.title);
        const std::uint64_t largest = full_bar(table, index);
        for (std::size_t row = 0; row < rows.size(); ++row)
            rows[row] += cell_html(table.rows[row][index], column, largest);
    }
    html += fmt::format("<tbody>\n{}</table>", fmt::join(rows, "\n"));
    if (rows.size() < table.rows.size()) {
        html += fmt::format("<p class=soft>And {} more, which --format json lists.",
                            table.rows.size() - rows.size());
    }
    if (!table.remark.empty()) html += "<p class=soft>" + escaped(table.remark);
    return html + "</section>\n";
}

std::string finding_html(const read::Finding& finding) {
    const bool grave = finding.severity == "error" || finding.severity == "warning";
    std::string html = fmt::format("<article class={}><p><b>{}</b> {} <code class=soft>[{}]</code>",
                                   grave ? finding.severity : "note", escaped(finding.severity),
                                   escaped(finding.message), escaped(finding.rule));
    if (finding.count > 1) html += fmt::format(" &times;{}", cell_text(finding.count, Unit::count));
    if (!finding.fix.empty()) html += "<p>Fix: " + escaped(finding.fix);
    if (!finding.place.empty())
        html += "<p class=soft><code>at " + escaped(finding.place) + "</code>";
    for (const std::string& other : finding.related)
        html += "<p class=soft><code>see " + escaped(other) + "</code>";
    return html + "</article>\n";
}

std::string findings_html(const Report& report) {
    std::string html = "<section id=findings><h2>Findings</h2>";
    for (std::size_t i = 0; i < std::min(report.findings.size(), most_html_rows); ++i)
        html += finding_html(report.findings[i]);
    if (report.findings.size() > most_html_rows) html += "<p class=soft>--format json lists more.";
    if (report.findings.empty()) html += "<p class=soft>The trace holds none.";
    for (std::size_t i = 0; i < std::min(report.missing.size(), most_html_rows); ++i)
        html +=
            "<article class=warning><b>missing</b> " + escaped(report.missing[i]) + "</article>";
    return html + "</section>\n";
}

// 1, 2 or 5 times a power of ten.
double round_up(double value) {
    double power = 1;
    while (10 * power <= value) power *= 10;
    for (const double factor : {1, 2, 5}) {
        if (value <= factor * power) return factor * power;
    }
    return 10 * power;
}

std::string axes_svg(const Report& report, Unit unit, double top) {
    std::string svg;
    for (const double part : {0.0, 0.5, 1.0}) {
        svg += fmt::format(
            "<line x1={0} x2={1} y1={2} y2={2} /><text x={3} y={4} text-anchor=end>{5}</text>",
            plot_left, plot_left + plot_width, plot_top + plot_height * (1 - part), plot_left - 8,
            plot_top + plot_height * (1 - part) + 4,
            cell_text(static_cast<std::uint64_t>(std::min(top * part, 1e19)), unit));
    }
    const auto duration = static_cast<double>(report.duration_ns + 1);
    const auto tick = static_cast<std::uint64_t>(round_up(duration / 10));
    for (std::uint64_t i = 0; i <= report.duration_ns / tick; ++i) {
        svg += fmt::format("<line x1={0:.1f} x2={0:.1f} y1={1} y2={2} /><text x={0:.1f} y={3} "
                           "text-anchor=middle>{4}</text>",
                           plot_left + plot_width * static_cast<double>(i * tick) / duration,
                           plot_top, plot_top + plot_height + 4, plot_top + plot_height + 16,
                           i == 0 ? "0" : cell_text(i * tick, Unit::nanoseconds));
    }
    return svg;
}

std::string area_svg(const Report& report, const std::vector<double>& values, double top) {
    const double step = plot_width * static_cast<double>(report.step_ns) /
                        static_cast<double>(report.duration_ns + 1);
    std::string path = fmt::format("M{} {}", plot_left, plot_top + plot_height);
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (i == 0 || values[i] != values[i - 1])
            path += fmt::format("V{:.1f}", plot_top + plot_height * (1 - values[i] / top));
        if (i + 1 == values.size() || values[i + 1] != values[i])
            path += fmt::format(
                "H{:.1f}", plot_left + std::min(step * static_cast<double>(i + 1), plot_width));
    }
    return path + fmt::format("V{}Z", plot_top + plot_height);
}

std::string plot_html(const Report& report, Plot plot) {
    for (std::size_t i = 1; i < plot.series.size(); ++i) {
        auto& values = plot.series[i].values;
        std::ranges::transform(values, plot.series[i - 1].values, values.begin(), std::plus());
    }
    const double highest = std::ranges::max(plot.series.back().values);
    // The axis ends at a multiple of 50%, or of a quarter of a power of two.
    const double unit = plot.unit == Unit::bytes
                            ? std::bit_floor(static_cast<std::uint64_t>(highest + 8)) / 4.0
                            : 50;
    const double top = unit * std::max(std::ceil(highest / unit - 1e-6), 2.0);
    std::string legend;
    std::string areas;
    for (std::size_t i = 0; i < plot.series.size(); ++i) {
        if (plot.series.size() > 1)
            legend += fmt::format("<span class=s{}>{}</span>", i, plot.series[i].name);
        areas.insert(0, fmt::format("<path class=s{} d='{}' />", i,
                                    area_svg(report, plot.series[i].values, top)));
    }
    return fmt::format("<h2>{0}{1}</h2><svg viewBox='0 0 1116 98' role=img aria-label='{0} over "
                       "time'>{2}{3}</svg>\n",
                       plot.title, legend, axes_svg(report, plot.unit, top), areas);
}

} // namespace

std::string as_html(const Report& report) {
    std::string html = fmt::format(
        "<!doctype html>\n<html lang=en><meta charset=utf-8>\n"
        "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:; "
        "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
        "<meta name=viewport content='width=device-width'><link rel=icon href='data:,'>\n"
        "<title>clshim report: {0}</title><style>{1}</style>\n"
        "<h1>clshim report</h1><p class=soft><code>{0}</code></p><dl>",
        escaped(report.command.substr(0, 300)), page_style);
    for (const std::size_t index : report.totals.filled_columns()) {
        const Column& column = report.totals.columns[index];
        html += fmt::format("<div><dt>{}<dd>{}</div>", column.title,
                            cell_text(report.totals.rows[0][index], column.unit));
    }
    html += "</dl>\n" + findings_html(report) + "<section id=plots>";
    for (const Plot& plot : report.plots) html += plot_html(report, plot);
    html += "</section>\n";
    for (const Table& table : report.tables) html += table_html(table);
    return html + fmt::format("<script>{}</script>\n", page_script);
}

} // namespace clshim::report
