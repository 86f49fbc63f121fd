// The file that --suppress names. Each line silences the findings that match all of its terms.
#pragma once

#include "core/settings/settings.hpp"
#include "tracer/findings/entry.hpp"

namespace clshim::findings {

class Suppressions {
public:
    // Throws Error, with the file and line of a mistake.
    explicit Suppressions(const Settings& settings);

    bool cover(const Entry& entry) const;

    struct Term {
        enum class On : std::uint8_t { rule, call, file, function, module } on;
        std::string pattern;
        unsigned line = 0;
    };

private:
    std::vector<std::vector<Term>> lines_;
};

} // namespace clshim::findings
