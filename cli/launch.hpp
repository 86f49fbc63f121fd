// What clshim mock and clshim trace do before they start a program.
#pragma once

#include "cli/verb.hpp"

namespace clshim::cli {

// The options of mock or of trace.
std::vector<const Option*> launch_options(Option::Verbs verb);

// Fills in the verb's defaults, makes paths absolute, and throws Error for whatever would otherwise
// stop the program half-way.
Settings prepare(Settings settings, Option::Verbs verb);

// The run's private directory, which it names in the settings and removes at its end.
class Session {
public:
    explicit Session(Settings& settings);
    Session(const Session&) = delete;
    ~Session();

private:
    std::string directory_;
};

} // namespace clshim::cli
