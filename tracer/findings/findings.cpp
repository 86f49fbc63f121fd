#include "tracer/findings/findings.hpp"

#include <set>

#include <fmt/core.h>

#include "core/api/enums.hpp"
#include "core/model/lock.hpp"
#include "core/support/output.hpp"
#include "tracer/findings/entry.hpp"

namespace clshim::findings {
namespace {

bool reporting = true;

// A vendor's driver has not run yet, and may well accept the call.
std::string consequence(const Violation& violation, bool fails) {
    if (violation.code == CL_SUCCESS) return ".";
    const std::string code = api::status_text(violation.code);
    if (violation.tolerated)
        return fmt::format(",\nso other drivers fail the call with {}, though this profile's "
                           "driver accepts it.",
                           code);
    if (fails) return fmt::format(",\nso the call fails with {}.", code);
    return fmt::format(",\nfor which the specification gives {}.", code);
}

bool deliver(Origin origin, const Violation& violation, bool fails) {
    if (!reporting) return false;
    static auto* const seen = new std::set<std::tuple<const void*, const void*, const void*>>;
    if (const ModelLock lock; !seen->emplace(violation.rule, origin.call, origin.site).second)
        return false;
    Entry entry{.rule = std::string(violation.rule->id),
                .severity = violation.tolerated ? Severity::warning : violation.rule->severity,
                .headline = fmt::format("{} {}", origin.call->name, violation.what),
                .detail = violation.detail + consequence(violation, fails),
                .fix = violation.fix,
                .place = module_place(origin.site)};
    for (const auto& [role, other] : violation.related) {
        if (other)
            entry.related.push_back(
                {role, std::string(other.call->name), module_place(other.site)});
    }
    std::array{say_note, say_warning, say_error}[static_cast<int>(entry.severity)](entry.text());
    return true;
}

} // namespace

void install(Pipeline& /*pipeline*/, const Settings& settings) {
    reporting = settings.value(option::check) != "off";
}

bool report(const Invocation& call, const Violation& violation) {
    return deliver(call.origin(), violation, call.enforced());
}

bool report(Origin origin, const Violation& violation, std::size_t /*count*/) {
    return deliver(origin, violation, false);
}

} // namespace clshim::findings
