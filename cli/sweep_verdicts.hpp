// What a program made of a fault, by comparison with its run without one.
#pragma once

#include "cli/sweep_runs.hpp"

namespace clshim::cli {

struct Reaction {
    enum Kind : std::uint8_t { handled, ignored, leaked, crashed, hung, unreached } kind;
    std::string evidence;
};

inline constexpr std::array<std::string_view, 6> reaction_names{"handled", "ignored", "leaked",
                                                                "crashed", "hung",    "unreached"};

// One for each trial.
std::vector<Reaction> judge_trials(const Trial& baseline, const std::vector<Trial>& trials);

} // namespace clshim::cli
