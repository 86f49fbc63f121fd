// A separate CMake project uses the installed package. One test, since the build takes the time.
#include <filesystem>

#include <gmock/gmock.h>

#include "tests/support/run.hpp"

namespace clshim::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

void check_fixture(const std::string& tests) {
    const Outcome passing = run({tests, "--gtest_filter=-Failing.*", "--gtest_repeat=2"});
    EXPECT_EQ(passing.exit_code, 0) << passing;
    EXPECT_EQ(occurrences(passing.out, "[  PASSED  ] 8 tests"), 2U) << passing;

    const Outcome failing = run({tests, "--gtest_filter=Failing.*"});
    EXPECT_THAT(failing.out, AllOf(HasSubstr("[  FAILED  ] 4 tests"),
                                   HasSubstr("the stand-in for scale failed: no luck"),
                                   HasSubstr("leak: clCreateProgramWithSource"),
                                   HasSubstr("unexpected error: clEnqueueNDRangeKernel"),
                                   HasSubstr("no finding of the rule sub-buffer-bounds")));
    // What a test has dealt with is not reported again at exit.
    EXPECT_THAT(passing.err + failing.err, Not(HasSubstr("never released")));
}

void check_cmake_function(const std::string& build) {
    const auto output_of = [&](const std::string& test) {
        return run({"ctest", "--test-dir", build, "--verbose", "-R", test}).out;
    };
    EXPECT_THAT(output_of("unmocked"), HasSubstr("Portable Computing Language"));
    EXPECT_THAT(output_of("nvidia"),
                AllOf(HasSubstr("Device #1: NVIDIA H200"), HasSubstr("2 [] [a b]"),
                      HasSubstr("100% tests passed")));
    EXPECT_THAT(output_of("needs_opencl"), HasSubstr("1 tests failed"));
    EXPECT_THAT(output_of("discovered"),
                AllOf(HasSubstr("clEnqueueNDRangeKernel(queue#1"), HasSubstr("100% tests passed")));
}

TEST(Package, AProjectUsesTheFixtureAndTheCMakeFunctionFromAMovedInstallation) {
    const Scratch scratch;
    const std::string prefix = scratch / "moved here";
    const std::string build = scratch / "its build";
    ASSERT_EQ(run({"cmake", "--install", BINARY_DIR, "--prefix", scratch / "first"}).exit_code, 0);
    std::filesystem::rename(scratch / "first", prefix);
    for (const Words& step : {Words{"-S", SOURCE_DIR "/tests/package", "-B", build,
                                    "-DCMAKE_PREFIX_PATH=" + prefix, "-GNinja"},
                              Words{"--build", build}}) {
        const Outcome outcome = run(Words{"cmake"} + step);
        ASSERT_EQ(outcome.exit_code, 0) << outcome;
    }
    check_fixture(build + "/host_tests");
    check_cmake_function(build);
}

} // namespace
} // namespace clshim::test
