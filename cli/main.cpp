#include <unistd.h>

#include "cli/child.hpp"
#include "cli/command_line.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/output.hpp"

namespace clshim::cli {

std::vector<Verb> verbs() {
    return {
        mock_verb(),  trace_verb(),   show_verb(),    report_verb(), export_verb(),
        sweep_verb(), devices_verb(), explain_verb(), doctor_verb(),
    };
}

void print(std::string_view text) {
    if (write_all(STDOUT_FILENO, text)) return;
    if (errno == EPIPE) _exit(0);
    throw Error("cannot write the output: {}", errno_text());
}

} // namespace clshim::cli

int main(int argc, char** argv) {
    try {
        return clshim::cli::run_command_line({argv + 1, argv + argc});
    } catch (const clshim::cli::NotStarted& failure) {
        clshim::say_error(failure.message);
        return failure.exit_status;
    } catch (const std::exception& error) {
        clshim::say_error(error.what());
        return clshim::exit_usage;
    }
}
