#include "tracer/findings/findings.hpp"

#include <fmt/core.h>

#include "core/support/output.hpp"

namespace clshim::findings {

void install(Pipeline& /*pipeline*/, const Settings& /*settings*/) {}

bool report(const Invocation& call, const Violation& violation) {
    return report(call.origin(), violation);
}

bool report(Origin origin, const Violation& violation, std::size_t /*count*/) {
    say_error(fmt::format("{} {} [{}]\n  {}.\n  fix: {}", origin.call->name, violation.what,
                          violation.rule->id, violation.detail, violation.fix));
    return true;
}

} // namespace clshim::findings
