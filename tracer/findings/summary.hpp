#pragma once

#include <span>

#include "tracer/findings/entry.hpp"

namespace clshim::findings {

// Prints the totals, and a line for each error and warning with its count.
void print_summary(std::span<const Entry> entries);

// "1 error", "2 errors"
std::string counted(std::size_t count, std::string_view noun);

} // namespace clshim::findings
