// The rules of recorded results.
#pragma once

#include <span>

#include "core/settings/settings.hpp"
#include "tracer/findings/finding.hpp"

namespace clshim::capture {

std::span<const findings::Rule* const> rules();

// Whoever captures or replays has to learn of these, so the first is said with checks off too.
void report_not_captured(const Settings& settings, Origin origin, const std::string& kernel,
                         const std::string& obstacle);
void report_miss(const Settings& settings, Origin origin, const std::string& kernel,
                 const std::string& difference);
void report_printf(const Settings& settings, Origin origin, const std::string& kernel);

} // namespace clshim::capture
