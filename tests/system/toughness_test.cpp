// Whatever a program does to its process, no call is lost and clshim adds no failure of its own.
#include <csignal>

#include <gmock/gmock.h>

#include "tests/support/trace.hpp"

namespace clshim::test {
namespace {

using testing::HasSubstr;

// On the mock, and over PoCL as a preload and as a forwarding ICD.
class Rough : public testing::TestWithParam<Words> {
protected:
    Outcome launch(const Words& scenario, const Words& options = {}) {
        return clshim(GetParam() + options + Words{"-o", trace, "--", program("rough")} + scenario);
    }
    void expect_clean_run(const Words& scenario, std::size_t flushes, const Words& options = {}) {
        const Outcome outcome = launch(scenario, options + Words{"--strict"});
        EXPECT_EQ(outcome.exit_code, 0) << outcome;
        const Outcome shown = clshim({"show", trace});
        EXPECT_EQ(shown.err, "");
        EXPECT_EQ(occurrences(shown.out, "clFlush("), flushes);
    }
    void expect_ended_in(const std::string& call) {
        const auto calls = calls_in(trace);
        EXPECT_EQ(calls_named(calls, "clFlush").size(), 20'000U);
        EXPECT_EQ(calls.back()["call"], call);
        EXPECT_TRUE(calls.back()["status"].is_null() && calls.back()["duration_ns"].is_null());
        EXPECT_EQ(occurrences(clshim({"show", trace}).out, "never returned"), 1U);
    }

    Scratch scratch;
    const std::string trace = scratch / "trace";
};

TEST_P(Rough, ASuddenEndLeavesEveryCallAndTheOneInFlight) {
    EXPECT_EQ(launch({"kill"}).signal, SIGKILL);
    expect_ended_in("clWaitForEvents");
    EXPECT_EQ(launch({"abort"}).signal, SIGABRT);
    expect_ended_in("clWaitForEvents");
    EXPECT_EQ(launch({"_exit"}).exit_code, 9);
    expect_ended_in("clWaitForEvents");
}

TEST_P(Rough, SoDoesASegfaultInsideTheDriver) {
    EXPECT_EQ(launch({"crash_in_driver"}, {"--check", "off"}).signal, SIGSEGV);
    expect_ended_in("clCreateBuffer");
}

TEST_P(Rough, SixtyFourThreads) { expect_clean_run({"many_threads"}, 64 * 20); }
TEST_P(Rough, ThousandsOfShortLivedThreads) { expect_clean_run({"short_threads"}, 2000); }
TEST_P(Rough, CallbacksThatCallOpenCl) { expect_clean_run({"chained_callbacks"}, 100); }
TEST_P(Rough, ForksWithAndWithoutExec) { expect_clean_run({"forks"}, 40); }
TEST_P(Rough, CallsFromExitHandlersAndStaticDestructors) { expect_clean_run({"calls_at_exit"}, 2); }

TEST_P(Rough, ClosedDescriptorsAndAnotherDirectory) {
    expect_clean_run({"close_descriptors", scratch / "own"}, 10'000, {"--log", scratch / "log"});
    EXPECT_EQ(contents(scratch / "own"), "mine");
    EXPECT_EQ(occurrences(contents(scratch / "log"), "clFlush("), 10'000U);
}

TEST_P(Rough, AFileSizeLimitStopsTheRecordingAndNotTheProgram) {
    const Outcome outcome = launch({"limited_file_size"}, {"--strict"});
    EXPECT_EQ(outcome.out, "survived\n");
    EXPECT_EQ(outcome.exit_code, 3);
    EXPECT_EQ(occurrences(outcome.err, "recording has stopped"), 1U) << outcome;
    const Outcome shown = clshim({"show", trace});
    EXPECT_GT(occurrences(shown.out, "clFlush("), 1000U);
    EXPECT_THAT(shown.err, HasSubstr("File too large"));
}

TEST_P(Rough, CtrlCIsTheProgramsToHandle) {
    EXPECT_EQ(launch({"interrupt"}).exit_code, 7);
    EXPECT_EQ(count_calls(trace, "clFlush"), 1U);
}

TEST_P(Rough, InsideAnotherClshimTheInnerOneHasTheProgram) {
    for (const char* outer : {"mock", "trace"}) {
        const Outcome outcome = clshim(Words{outer, "--", clshim_program} + GetParam() +
                                       Words{"-o", trace, "--", program("reduction")});
        EXPECT_THAT(outcome.out, HasSubstr(GetParam()[0] == "mock" ? "clshim" : "is correct"))
            << outcome;
        EXPECT_EQ(count_calls(trace, "clEnqueueNDRangeKernel"), 3U);
    }
}

INSTANTIATE_TEST_SUITE_P(Program, Rough,
                         testing::Values(Words{"mock"}, Words{"trace"},
                                         Words{"trace", "--via", "icd"}),
                         [](const auto& row) { return row.param.back(); });

} // namespace
} // namespace clshim::test
