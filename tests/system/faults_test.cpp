#include <csignal>

#include <gmock/gmock.h>

#include "tests/support/run.hpp"

namespace clshim::test {
namespace {

using testing::HasSubstr;

// The parameter is the verb: the mock, or PoCL.
class Faults : public testing::TestWithParam<std::string> {
protected:
    static Outcome probe(const Words& options) {
        return clshim(Words{GetParam(), "--log", "off", "--strict"} + options +
                      Words{"--", program("faults_cases"), "probe"});
    }
    static void expect_blameless(const Words& options, const std::string& printed) {
        const Outcome outcome = probe(options);
        EXPECT_THAT(outcome.out, HasSubstr(printed));
        EXPECT_EQ(outcome.exit_code, 0) << outcome;
    }
};

TEST_P(Faults, TheNthCallFailsWithTheGivenCode) {
    expect_blameless({"--fail", "clCreateBuffer:2=CL_OUT_OF_HOST_MEMORY"}, "buffers=0,-6,0 ");
}

TEST_P(Faults, UsingTheNullPointsBackToTheFailedCall) {
    const Outcome outcome = probe({"--fail", "clCreateBuffer:2+"});
    EXPECT_THAT(outcome.out, HasSubstr("buffers=0,-4,-4 "));
    EXPECT_THAT(outcome.err, HasSubstr("by clCreateBuffer at probe (faults_cases.c:"));
}

TEST_P(Faults, ReleasedMemoryIsFreeAgainUnderALimit) {
    expect_blameless({"--memory-limit", "1K"}, "buffers=0,-4,0 ");
}

TEST_P(Faults, AFailedBuildHasItsStatusAndLog) {
    expect_blameless({"--fail", "clBuildProgram"}, "build=-11 built=-2 log=error:");
}

TEST_P(Faults, ACommandFailsThroughItsEvent) {
    expect_blameless({"--fail", "command"},
                     "write=0 wait=-14 event=-5 callback=-5 read=-14 finish=0");
}

TEST_P(Faults, ALostDeviceStaysLost) {
    expect_blameless({"--fail", "device:2"}, "callback=0 read=-5 finish=-5 available=0");
}

TEST_P(Faults, AMappingOnALostDeviceIsNotBlamed) {
    const Outcome outcome =
        clshim({GetParam(), "--log", "off", "--fail", "device:3", "--", program("faults_cases")});
    EXPECT_THAT(outcome.err, HasSubstr("into clEnqueueUnmapMemObject"));
    EXPECT_THAT(outcome.err, testing::Not(HasSubstr("warning")));
}

TEST_P(Faults, OneThatNeverComesDueIsPointedOut) {
    EXPECT_THAT(probe({"--fail", "clCreateBuffer:9"}).err, HasSubstr("no fault was injected"));
    EXPECT_THAT(probe({"--fail", "clFinish"}).err, testing::Not(HasSubstr("no fault")));
}

TEST_P(Faults, TheTraceMarksThem) {
    const Scratch traces;
    probe({"--fail", "clFinish", "-o", traces.path()});
    EXPECT_THAT(clshim({"show", traces.path()}).out, HasSubstr("--fail clFinish"));
}

TEST_P(Faults, ACodeThatTheCallCannotGiveIsRefused) {
    const Outcome outcome = probe({"--fail", "clFinish=CL_INVALID_KERNEL"});
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err, HasSubstr("only CL_INVALID_COMMAND_QUEUE"));
    EXPECT_EQ(outcome.out, "");
}

TEST_P(Faults, SweepFindsExactlyTheThreeFlaws) {
    const Words driver = GetParam() == "mock" ? Words{} : Words{"--driver", "pocl"};
    const Outcome outcome =
        clshim(Words{"sweep", "--strict"} + driver + Words{"--", program("faults_cases")});
    EXPECT_EQ(outcome.exit_code, 3);
    EXPECT_THAT(outcome.out,
                HasSubstr("10 call sites, 7 handled, 1 ignored, 1 leaked, 1 crashed\n"));
    EXPECT_THAT(outcome.out, HasSubstr("ignored   clEnqueueCopyBuffer at flawed (faults_cases.c:"));
    EXPECT_THAT(outcome.out, HasSubstr("leaked    clCreateBuffer at flawed"));

    const std::string crash = outcome.out.substr(outcome.out.find("crashed   clEnqueueMapBuffer"));
    const std::string printed = lines(crash.substr(crash.find("$ clshim") + 8)).at(0);
    EXPECT_EQ(run({"sh", "-c", "exec \"$0\"" + printed, clshim_program}).signal, SIGSEGV);
}

INSTANTIATE_TEST_SUITE_P(Verb, Faults, testing::Values("mock", "trace"));

TEST(Sweep, EndsARunThatHangsAndQuotesItsCommand) {
    const Outcome outcome = clshim({"sweep", "--", program("faults_cases"), "it's hung"});
    EXPECT_THAT(outcome.out, HasSubstr("hung      clFlush at hang"));
    EXPECT_THAT(outcome.out, HasSubstr(" 'it'\\''s hung'\n"));
    EXPECT_EQ(outcome.err, "");
}

TEST(Sweep, AProgramThatCannotStartIsOneError) {
    const Outcome outcome = clshim({"sweep", "--", "/absent/program"});
    EXPECT_EQ(outcome.exit_code, 127);
    EXPECT_EQ(outcome.err,
              "clshim: error: cannot run /absent/program: No such file or directory\n");
}

} // namespace
} // namespace clshim::test
