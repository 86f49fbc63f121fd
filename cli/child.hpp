// Running the user's program so that neither it nor its caller can tell that the launcher is there.
#pragma once

#include <sys/types.h>

#include <functional>

#include "cli/environment.hpp"

namespace clshim::cli {

// The program could not be started; the status is the shell's for that.
struct NotStarted {
    std::string message;
    int exit_status;
};

// `prepare` runs in the child while it still shares this process's memory, and may only make system
// calls. Throws NotStarted.
pid_t start_program(const std::vector<std::string>& command, const Environment& environment,
                    const std::function<void()>& prepare);

// Waits for it, passes on the signals that were meant for it, and returns its wait status.
// Throws NotStarted.
int run_program(const std::vector<std::string>& command, const Environment& environment);

// Ends this process the way that the program ended, if a signal ended it.
void repeat_fatal_signal(int wait_status);

// Runs a step that loads a driver in a child process, since a driver may crash, print, or start
// threads. Returns what the step returns. Throws Error if the step does, or if the child dies.
std::string in_child_process(const std::function<std::string()>& step);

} // namespace clshim::cli
