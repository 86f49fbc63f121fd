// Texts about the command line itself, made from the verbs and the option table.
#pragma once

#include <string>

namespace clshim::cli {

std::string manual_page();
// For Bash.
std::string completion_script();
// docs/settings.md has this table.
std::string settings_table();

} // namespace clshim::cli
