#include "tracer/findings/entry.hpp"

#include <fmt/core.h>

#include "core/support/text.hpp"

namespace clshim::findings {
namespace {

// Every line is indented, so that a build log or a name cannot pass for a message of its own.
std::string indented(std::string_view text) {
    std::string lines;
    for (const std::string_view line : split(text, "\r\n")) lines.append("\n  ").append(line);
    return lines;
}

} // namespace

std::string_view severity_name(Severity severity) {
    return std::array{"note", "warning", "error"}[static_cast<std::size_t>(severity)];
}

std::string Entry::key() const {
    const bool has_line = place.line != 0;
    return fmt::format("{} {} {} {}:{}", rule, severity_name(severity), call,
                       printable(has_line ? place.file : place.module),
                       has_line ? place.line : place.offset);
}

std::string Entry::message() const {
    std::string text = detail.empty() ? headline : headline + ": " + detail;
    // A sentence was broken there for the terminal alone.
    for (std::size_t at = 0; (at = text.find(",\n", at)) != text.npos;) text[++at] = ' ';
    return text;
}

std::string Entry::text() const {
    std::string text = fmt::format("{} [{}]{}", printable(headline), rule, indented(detail));
    if (!fix.empty()) text += indented("fix: " + fix);
    text += indented("at " + printable(place.text()));
    for (const RelatedCall& other : related) {
        text += indented(
            printable(fmt::format("{} by {} at {}", other.role, other.call, other.place.text())));
    }
    return text;
}

} // namespace clshim::findings
