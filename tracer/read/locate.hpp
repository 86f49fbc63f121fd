// Finding a run in an output directory.
#pragma once

#include <string>
#include <vector>

namespace clshim::read {

// The directory of one run, or one file. `trace` is that already, or an output directory, of which
// it takes the run with this id or else the newest. Throws Error.
std::string locate_run(const std::string& trace, const std::string& id = "");

// Of what locate_run gives, sorted.
std::vector<std::string> trace_files(const std::string& location);

} // namespace clshim::read
