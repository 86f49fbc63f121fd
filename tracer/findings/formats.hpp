// Findings as JSON Lines, SARIF 2.1.0 and JUnit XML.
#pragma once

#include <optional>
#include <span>

#include "tracer/findings/entry.hpp"

namespace clshim::findings {

// A document is its head, an item for each entry and the tail, so an item can be added in place.
struct Format {
    std::string_view extension;
    std::string (*head)(std::span<const Entry> entries);
    std::string (*item)(const Entry& entry, bool first);
    std::string_view tail;

    std::string document(std::span<const Entry> entries) const;
};

// By its extension. Throws Error.
const Format& format_of(const std::string& path);

// One line, as in a .jsonl file.
std::string json_text(const Entry& entry);
// With all that it takes to get the entry back.
std::string stored_text(const Entry& entry);
std::optional<Entry> from_stored_text(std::string_view text);

} // namespace clshim::findings
