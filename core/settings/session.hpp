// How processes tell the launcher what happened: by empty files in the run's private directory.
#pragma once

#include "core/settings/settings.hpp"

namespace clshim::session {

inline constexpr std::string_view called = "called";               // The process called OpenCL.
inline constexpr std::string_view lacks_results = "lacks-results"; // A launch had none captured.

// Does nothing without a launcher. False if some process of the run has left this word before.
bool leave_word(const Settings& settings, std::string_view word);
bool has_word(const Settings& settings, std::string_view word);

// A trace, a log or the findings lack something, which a strict run must not hide.
void mark_incomplete(const Settings& settings);
// In this process, or in any that the launcher started.
bool is_incomplete(const Settings& settings);

} // namespace clshim::session
