// Running a program many times over, each time with another fault.
#pragma once

#include <chrono>
#include <set>

#include "core/settings/settings.hpp"
#include "tracer/findings/entry.hpp"

namespace clshim::cli {

struct Trial {
    std::string fault; // A value of --fail; empty for none.

    int wait_status = 0;
    bool timed_out = false;
    bool injected = false;
    std::chrono::duration<double> duration{};
    std::string output;
    std::string errors;
    std::multiset<std::string> visits; // "CALL OFFSET MODULE", at most twice for each process.
    std::vector<findings::Entry> findings;
};

struct TrialPlan {
    Settings settings;
    std::vector<std::string> command;
    std::size_t jobs;
    std::chrono::duration<double> timeout;
};

// Fills in their results. Throws Error if it is interrupted, with none left running.
void run_trials(const TrialPlan& plan, std::vector<Trial>& trials);

} // namespace clshim::cli
