#include "tracer/checks/verdict.hpp"

#include "core/api/enums.hpp"
#include "tracer/checks/devices.hpp"
#include "tracer/findings/findings.hpp"

namespace clshim::checks {
namespace {

cl_int code_of(const Charge& charge) {
    if (charge.code != CL_SUCCESS) return charge.code;
    const std::string_view names = charge.rule->status;
    return static_cast<cl_int>(
        api::find_value(api::Group::status, names.substr(0, names.find(','))).value_or(CL_SUCCESS));
}

bool is_tolerated(const Invocation& call, const Rule& rule) {
    if (!call.enforced() || !call.handles_known || call.subject == nullptr) return false;
    return any_device(*call.subject, [&](const Device& device) {
        const profile::Profile* profile = device.info->profile();
        return profile != nullptr && profile->tolerated_rules.contains(rule.id);
    });
}

} // namespace

constexpr Rule pointer_null{
    "pointer-null", "CL_INVALID_VALUE", "was given NULL for a pointer that it needs",
    "The function reads from or writes to this pointer, or calls it, so it cannot be left out."};

bool Verdict::deliver(const Charge& charge, fmt::string_view detail, fmt::string_view fix,
                      fmt::format_args args) {
    const Rule& rule = *charge.rule;
    findings::Violation violation{&rule, code_of(charge), std::string(rule.what),
                                  fmt::vformat(detail, args), fmt::vformat(fix, args)};
    violation.tolerated = is_tolerated(call, rule);
    if (charge.origin) {
        const std::string who = charge.object != nullptr ? charge.object->label() + ' ' : "";
        violation.related.push_back({who + std::string(charge.deed), charge.origin});
    }
    const bool shown = findings::report(call, violation);
    if (violation.tolerated || rule.severity != Severity::error) return true;
    printed = shown;
    return decline(violation.code);
}

bool Verdict::refuse_null(std::string_view name) {
    return refuse(pointer_null, "{} is NULL", "pass a valid {}", name);
}

} // namespace clshim::checks
