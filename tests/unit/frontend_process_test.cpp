#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include <gtest/gtest.h>

#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/process.hpp"

namespace clshim {
namespace {

ChildResult run_shell(const std::string& script, std::string_view input = {}) {
    return run_child({{"/bin/sh", "-c", script}, input});
}

TEST(ChildProcess, ExchangesMoreThanAPipeHolds) {
    const std::string input(1 << 20, 'x');
    const ChildResult result = run_shell("cat; echo done >&2; exit 3", input);
    EXPECT_TRUE(result.output == input);
    EXPECT_EQ(result.errors, "done\n");
    EXPECT_EQ(WEXITSTATUS(result.status.value_or(0)), 3);
}

TEST(ChildProcess, UnreadInputRaisesNoSignal) {
    EXPECT_EQ(run_shell("exit 0", std::string(1 << 20, 'x')).status, 0);
}

TEST(ChildProcess, AMissingProgramIsAnError) {
    EXPECT_THROW(run_child({{"/no/such/program"}}), Error);
}

TEST(ChildProcess, InheritsNoDescriptor) {
    const Descriptor open_here(fcntl(STDERR_FILENO, F_DUPFD, 100));
    EXPECT_EQ(run_shell(fmt::format("test ! -e /proc/self/fd/{}", open_here.get())).status, 0);
}

// The child of the death test plays a host that has changed everything.
TEST(ChildProcess, RunsInAnUnusualHost) {
    const auto host = [] {
        signal(SIGCHLD, SIG_IGN);
        setenv("LD_PRELOAD", "libnothing.so", 1);
        setenv("CLSHIM_LOG", "-", 1);
        close(STDIN_FILENO);
        close(STDOUT_FILENO);
        const ChildResult result = run_shell("cat; echo \"$LD_PRELOAD$CLSHIM_LOG\"", "in");
        const bool still_closed = fcntl(STDIN_FILENO, F_GETFD) < 0;
        _exit(result.output == "in\n" && !result.status && still_closed ? 0 : 1);
    };
    EXPECT_EXIT(host(), testing::ExitedWithCode(0), "");
}

TEST(ChildProcess, EndsThoughAnotherProcessHoldsItsPipes) {
    const pid_t holder = std::stoi(run_shell("sleep 600 & echo $!").output);
    EXPECT_EQ(kill(holder, SIGKILL), 0);
}

} // namespace
} // namespace clshim
