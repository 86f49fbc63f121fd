#include "tracer/format/patterns.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "core/api/description.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace clshim::format {
namespace {

bool matches_name(const std::string& pattern, std::string_view name) {
    return fnmatch(pattern.c_str(), std::string(name).c_str(), FNM_CASEFOLD) == 0;
}

void require_a_match(const std::string& pattern) {
    std::vector<std::string_view> names;
    for (const api::Signature* signature : api::signatures()) {
        if (matches_name(pattern, signature->name)) return;
        names.push_back(signature->name);
    }
    const std::string hint = suggestion(pattern, names);
    throw Error("no OpenCL function matches '{}'{}", pattern,
                hint.empty() ? "; a pattern covers the whole name, as in '*Buffer*'" : hint);
}

} // namespace

CallPatterns::CallPatterns(const std::vector<std::string>& patterns) {
    for (const std::string& list : patterns) {
        for (const std::string_view pattern : split(list, ", ")) {
            const bool negated = pattern.starts_with('!');
            require_a_match(
                (negated ? unwanted_ : wanted_).emplace_back(pattern.substr(negated ? 1 : 0)));
        }
    }
}

bool CallPatterns::choose(std::string_view name) const {
    const auto matches = [name](const std::string& pattern) { return matches_name(pattern, name); };
    return (wanted_.empty() || std::ranges::any_of(wanted_, matches)) &&
           std::ranges::none_of(unwanted_, matches);
}

} // namespace clshim::format
