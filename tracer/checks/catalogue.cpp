#include "tracer/checks/catalogue.hpp"

#include <algorithm>

#include "core/support/error.hpp"
#include "core/support/text.hpp"
#include "tracer/capture/rules.hpp"
#include "tracer/checks/family.hpp"
#include "tracer/findings/rules.hpp"
#include "tracer/hazards/rules.hpp"

namespace clshim::checks {

std::vector<Section> catalogue() {
    std::vector<Section> sections;
    const auto add = [&](std::string_view title, auto rules) {
        sections.push_back({title, {rules.begin(), rules.end()}});
    };
    for (const Family* family : families) add(family->title, family->rules);
    add("Mistakes that no driver reports", hazards::rules());
    add("Recorded results", capture::rules());
    add("The whole run", findings::rules());
    return sections;
}

std::vector<std::string_view> rule_ids() {
    std::vector<std::string_view> ids;
    for (const Section& section : catalogue()) {
        for (const findings::Rule* rule : section.rules) ids.push_back(rule->id);
    }
    return ids;
}

std::vector<profile::Profile> load_profiles(const std::string& name_or_path) {
    std::vector<profile::Profile> profiles = profile::load(name_or_path);
    for (const profile::Profile& each : profiles) {
        if (each.tolerated_rules.empty()) continue;
        const auto ids = rule_ids();
        for (const std::string& id : each.tolerated_rules) {
            if (std::ranges::count(ids, id) > 0) continue;
            throw Error("{}: tolerated_rules has '{}', and there is no such rule{}",
                        printable(name_or_path), printable(id), suggestion(id, ids));
        }
    }
    return profiles;
}

} // namespace clshim::checks
