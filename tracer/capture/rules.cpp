#include "tracer/capture/rules.hpp"

#include <array>

#include <fmt/core.h>

#include "core/settings/session.hpp"
#include "core/support/output.hpp"
#include "core/support/text.hpp"
#include "tracer/findings/findings.hpp"

namespace clshim::capture {
namespace {

constexpr findings::Rule results_missing{
    "results-missing", findings::Severity::error, "",
    "Under --results, a launch matches none in the capture. Its event fails with "
    "CL_OUT_OF_RESOURCES, its memory stays as it was, and clshim exits with 3 unless the program "
    "itself failed."};
constexpr findings::Rule launch_not_captured{
    "launch-not-captured", findings::Severity::warning, "",
    "Under --capture, a launch depends on something that the host cannot read or name. It runs "
    "as usual, but will be a miss under --results."};
constexpr findings::Rule printf_not_captured{
    "printf-not-captured", findings::Severity::warning, "",
    "A kernel's program calls printf. The driver prints that text itself, so a capture holds the "
    "launch's memory but not its text."};

template <const findings::Rule* rule>
void deliver_or_say(const Settings& settings, Origin origin, std::string what, std::string detail,
                    std::string fix) {
    static constinit std::atomic<bool> said = false;
    if (settings.value(option::check) != "off") {
        findings::report(origin,
                         {rule, CL_SUCCESS, std::move(what), std::move(detail), std::move(fix)});
    } else if (!said.exchange(true)) {
        (rule->severity == findings::Severity::error ? say_error : say_warning)(
            fmt::format("{} {} [{}]\n  {}.", origin.call->name, what, rule->id, detail));
    }
}

} // namespace

std::span<const findings::Rule* const> rules() {
    static constexpr std::array all{&results_missing, &launch_not_captured, &printf_not_captured};
    return all;
}

void report_not_captured(const Settings& settings, Origin origin, const std::string& kernel,
                         const std::string& obstacle) {
    deliver_or_say<&launch_not_captured>(
        settings, origin, fmt::format("launched '{}', which cannot be captured", printable(kernel)),
        "It will have no results on the mock, because " + obstacle,
        "avoid that, or run this test with clshim mock --driver pocl");
}

void report_miss(const Settings& settings, Origin origin, const std::string& kernel,
                 const std::string& difference) {
    session::leave_word(settings, session::lacks_results);
    deliver_or_say<&results_missing>(
        settings, origin,
        fmt::format("launched '{}', and the capture has no results for it", printable(kernel)),
        difference, "if the change is meant, capture again with clshim trace --capture");
}

void report_printf(const Settings& settings, Origin origin, const std::string& kernel) {
    deliver_or_say<&printf_not_captured>(
        settings, origin,
        fmt::format("launched '{}' of a program that calls printf", printable(kernel)),
        "A capture holds what the launch writes to memory, but not what it prints",
        "return what the test checks in a buffer");
}

} // namespace clshim::capture
