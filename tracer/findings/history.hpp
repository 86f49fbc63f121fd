// What this process has found so far. Never call these under the model's lock.
#pragma once

#include "tracer/findings/entry.hpp"
#include "tracer/findings/leaks.hpp"

namespace clshim::findings {

// In the order in which they were first seen, with their counts; suppressed ones are marked.
std::vector<Entry> so_far();

// Forgets them, so that repeats are printed again, and leaves the objects that are alive now out of
// find_leaks(). The run's summary and findings file keep everything.
void start_afresh();

// The very last thing at exit. With --strict and no launcher, it may end the process with
// exit_strict.
void enforce_strict(int exit_status);

} // namespace clshim::findings
