// An output with no room never ends the program, and never lets --strict pass.
#include <gmock/gmock.h>

#include "tests/support/run.hpp"

namespace clshim::test {
namespace {

class NoSpace : public testing::Test {
protected:
    // A file-size limit of zero is met where a full disk is, and needs no right to mount.
    static Words without_space(const Words& command) {
        return Words{"prlimit", "--fsize=0"} + command;
    }
    static void expect_survival(const Outcome& outcome, const std::string& message) {
        EXPECT_EQ(outcome.exit_code, 3) << outcome;
        EXPECT_THAT(outcome.out, testing::HasSubstr("flags 0"));
        EXPECT_THAT(outcome.err, testing::HasSubstr(message));
    }

    const Scratch scratch;
    const Words talker{program("story"), "inquisitive"};
};

TEST_F(NoSpace, AtTheFirstCall) {
    for (const Words& options : {Words{"mock", "-o", scratch / "trace", "--timing"},
                                 Words{"mock", "--log", scratch / "log"}}) {
        expect_survival(clshim(options + Words{"--strict", "--"} + without_space(talker)),
                        "nothing is recorded");
    }
}

TEST_F(NoSpace, WithoutTheLauncher) {
    for (const std::string& output :
         {"CLSHIM_OUTPUT=" + scratch / "trace", "CLSHIM_LOG=" + scratch / "log",
          "CLSHIM_FINDINGS=" + scratch / "findings.xml"}) {
        expect_survival(run(without_space(talker), {"OCL_ICD_VENDORS=" + vendors, "CLSHIM_STRICT=1",
                                                    "CLSHIM_LOG=off", output}),
                        "File too large");
    }
}

TEST_F(NoSpace, InALogThatTheProgramWrites) {
    expect_survival(clshim(Words{"mock", "--strict", "--log", "/dev/full", "--"} + talker),
                    "No space left on device; it ends here");
}

TEST_F(NoSpace, InALogThatTheLauncherWrites) {
    // Only the launcher has the limit.
    const Outcome outcome =
        run(Words{"prlimit", "--fsize=1000:", clshim_program, "mock", "--strict", "--log",
                  scratch / "log", "--", "prlimit", "--fsize=unlimited:"} +
            talker);
    expect_survival(outcome, "File too large; it ends here");
    EXPECT_THAT(contents(scratch / "log"), testing::StartsWith("clGetPlatformIDs("));
}

TEST_F(NoSpace, ForAFindingThatTheLauncherThenNeverHearsOf) {
    const Outcome outcome = clshim(Words{"mock", "--strict", "--"} +
                                   without_space({program("findings_cases"), "repeat"}));
    EXPECT_EQ(outcome.exit_code, 3) << outcome;
    EXPECT_THAT(outcome.err, testing::HasSubstr("later findings are missing"));
}

} // namespace
} // namespace clshim::test
