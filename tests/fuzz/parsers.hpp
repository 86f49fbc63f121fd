// Each feeds arbitrary bytes to one of clshim's parsers, and to what uses its result. A refusal is
// fine; anything but Error is not.
#pragma once

#include <map>
#include <string>

namespace clshim::fuzz {

// Returns whether the input was accepted.
using Parser = bool (*)(std::string input);

const std::map<std::string, Parser>& parsers();

} // namespace clshim::fuzz
