// Runs a child process from inside any host program, whatever that has done to its signals,
// descriptors and environment.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clshim {

struct ChildCommand {
    std::vector<std::string> arguments; // The first is the program's path.
    std::string_view input;
    std::vector<std::string> variables; // NAME=value, added to the environment.
    bool keep_descriptors = false;      // Pass on those that lack FD_CLOEXEC.
    // Called once the child has started and has been given as much input as a pipe holds.
    std::function<void()> meanwhile;
};

struct ChildResult {
    std::string output;
    std::string errors;
    // As waitpid gives it. Absent if the host ignores SIGCHLD, or collected the child itself.
    std::optional<int> status;
};

// The child sees neither LD_PRELOAD nor CLSHIM_*. Throws Error if it cannot be started.
ChildResult run_child(const ChildCommand& command);

// As exec takes them: with a null pointer at the end.
std::vector<char*> c_strings(const std::vector<std::string>& strings);

} // namespace clshim
