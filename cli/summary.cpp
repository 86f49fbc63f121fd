#include "cli/summary.hpp"

#include <sys/wait.h>

#include "core/settings/session.hpp"
#include "core/support/error.hpp"
#include "core/support/output.hpp"

namespace clshim::cli {

void begin_summary(Settings& /*settings*/) {}

int sum_up(const Settings& settings, int wait_status) {
    if (!session::has_word(settings, session::called)) say_warning("no OpenCL call was seen");
    if (WEXITSTATUS(wait_status) == 0 && session::has_word(settings, session::lacks_results)) {
        say_error("the capture lacks the results of a launch");
        return exit_strict;
    }
    return WEXITSTATUS(wait_status);
}

} // namespace clshim::cli
