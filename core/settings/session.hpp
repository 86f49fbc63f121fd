// How processes tell the launcher what happened: by empty files in the run's private directory.
#pragma once

#include "core/settings/settings.hpp"

namespace clshim::session {

inline constexpr std::string_view called = "called";               // The process called OpenCL.
inline constexpr std::string_view incomplete = "incomplete";       // Its recording stopped early.
inline constexpr std::string_view lacks_results = "lacks-results"; // A launch had none captured.

// Does nothing without a launcher. False if some process of the run has left this word before.
bool leave_word(const Settings& settings, std::string_view word);
bool has_word(const Settings& settings, std::string_view word);

} // namespace clshim::session
