// Reading traces back, through clshim show.
#pragma once

#include <nlohmann/json.hpp>

#include "tests/support/run.hpp"

namespace clshim::test {

using Json = nlohmann::json;

// Throws if clshim show fails or warns.
inline std::vector<Json> calls_in(const std::string& trace) {
    const Outcome shown = clshim({"show", trace, "--format", "jsonl"});
    if (shown.exit_code != 0 || !shown.err.empty())
        throw std::runtime_error("clshim show: " + shown.err);
    std::vector<Json> calls;
    for (const std::string& line : lines(shown.out)) calls.push_back(Json::parse(line));
    return calls;
}

inline Words names_of(const std::vector<Json>& calls) {
    Words names;
    for (const Json& call : calls) names.push_back(call["call"]);
    return names;
}

inline std::vector<Json> calls_named(std::vector<Json> calls, const std::string& name) {
    std::erase_if(calls, [&](const Json& call) { return call["call"] != name; });
    return calls;
}

// Without decoding each call, for long traces.
inline std::size_t count_calls(const std::string& trace, const std::string& name) {
    return occurrences(clshim({"show", trace}).out, name + '(');
}

} // namespace clshim::test
