// Every rule that clshim can report, for clshim explain and the reference page.
#pragma once

#include "tracer/findings/finding.hpp"

namespace clshim::checks {

struct Section {
    std::string_view title;
    std::vector<const findings::Rule*> rules;
};

std::vector<Section> catalogue();

} // namespace clshim::checks
