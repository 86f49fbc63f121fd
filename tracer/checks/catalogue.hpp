// Every rule that clshim can report, for clshim explain and the reference page.
#pragma once

#include "core/profile/profile.hpp"
#include "tracer/findings/finding.hpp"

namespace clshim::checks {

struct Section {
    std::string_view title;
    std::vector<const findings::Rule*> rules;
};

std::vector<Section> catalogue();
std::vector<std::string_view> rule_ids();

// profile::load(), which does not know the rules, with a check of those that a profile tolerates.
std::vector<profile::Profile> load_profiles(const std::string& name_or_path);

} // namespace clshim::checks
