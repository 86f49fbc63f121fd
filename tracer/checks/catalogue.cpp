#include "tracer/checks/catalogue.hpp"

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

} // namespace clshim::checks
