// The verbs of the clshim program, as data. Parsing, --help, the manual page and shell completion
// all come from these.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/settings/settings.hpp"

namespace clshim::cli {

struct Command {
    Settings settings;
    std::vector<std::string> operands; // For a verb that runs a program: that and its arguments.
};

struct Verb {
    std::string_view name;
    std::string_view summary;
    std::string_view operands; // As the usage line shows them.
    std::size_t least_operands;
    std::size_t most_operands; // Or runs_program.
    std::vector<const Option*> options;
    std::string_view examples;
    // Returns the exit status. An Error is printed, and gives exit_usage.
    int (*run)(const Command& command);
};

inline constexpr std::size_t runs_program = SIZE_MAX;

std::vector<Verb> verbs();
std::string usage_of(const Verb& verb);

Verb mock_verb();
Verb trace_verb();
Verb show_verb();
Verb report_verb();
Verb export_verb();
Verb sweep_verb();
Verb devices_verb();
Verb explain_verb();
Verb doctor_verb();

// To stdout. A closed pipe ends the program quietly; another failure throws Error.
void print(std::string_view text);

} // namespace clshim::cli
