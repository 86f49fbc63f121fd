// A finding, as a trace holds it.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace clshim::read {

struct Finding {
    std::string rule;
    std::string severity;
    std::string call;
    std::string message;
    std::string fix;
    std::string place; // "sort.cpp:41", as far as it is known.
    std::vector<std::string> related;
    std::size_t count = 1;
    std::string json; // On one line, and safe for a terminal.

    // For when `count` has changed.
    std::string json_with_count() const;
    // Findings with one key are repeats of each other.
    std::string key() const { return rule + ' ' + call + ' ' + place; }
};

std::optional<Finding> parse_finding(std::string_view note);

} // namespace clshim::read
