// Which processes belong together.
#pragma once

#include <string>

#include "core/settings/settings.hpp"

namespace clshim::record {

// The chosen id, else the MPI or Slurm job's, else a new one. Throws Error if the chosen one cannot
// name a directory.
std::string run_id(const Settings& settings);

// Where this process records, which it creates. Throws Error.
const std::string& run_directory(const Settings& settings);

// This process's rank in such a job, or nothing.
std::string job_rank();

} // namespace clshim::record
