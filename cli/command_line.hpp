#pragma once

#include "cli/verb.hpp"

namespace clshim::cli {

// Parses the words after "clshim" and runs their verb.
int run_command_line(std::vector<std::string> words);

} // namespace clshim::cli
