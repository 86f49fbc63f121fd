// Over PoCL, a program cannot tell by which way clshim came in.
#include <gmock/gmock.h>

#include "tests/support/trace.hpp"

namespace clshim::test {
namespace {

using testing::HasSubstr;
using testing::Not;

// PoCL sizes its memory by what is free at the time.
const Words steady_pocl{"POCL_MEMORY_LIMIT=1"};

class WayIn : public testing::TestWithParam<std::string> {
protected:
    Outcome traced(const Words& command) {
        return clshim(Words{"trace", "--via", GetParam(), "-o", trace.path(), "--"} + command,
                      steady_pocl);
    }
    static Words variables() {
        if (GetParam() == "icd") return {"OCL_ICD_VENDORS=" + vendors, "CLSHIM_DRIVER=pocl"};
        return GetParam() == "layer" ? Words{"OPENCL_LAYERS=" + library} : preloaded;
    }

    Scratch trace;
};

TEST_P(WayIn, ClinfoPrintsWhatItPrintsBare) {
    const Outcome bare = run({"clinfo"}, steady_pocl);
    ASSERT_THAT(bare.out, HasSubstr("Portable Computing Language"));
    EXPECT_EQ(traced({"clinfo"}).out, bare.out);
    EXPECT_EQ(
        run({"clinfo"}, variables() + steady_pocl + Words{"CLSHIM_LOG=off", "CLSHIM_CHECK=off"})
            .out,
        bare.out);
}

TEST_P(WayIn, VariablesAloneLogEachCall) {
    const Outcome outcome = run({program("rough"), "flush", "3"}, variables());
    EXPECT_EQ(outcome.exit_code, 0);
    EXPECT_EQ(occurrences(outcome.err, "clFlush(queue#1) = CL_SUCCESS"), 3U) << outcome;
}

TEST_P(WayIn, TheReductionAndTheSortAreCorrect) {
    for (const auto& [name, launches] : {std::pair{"reduction", 3U}, {"radix_sort", 24U}}) {
        const Outcome outcome = traced({program(name)});
        EXPECT_THAT(outcome.out, HasSubstr("is correct")) << outcome;
        EXPECT_THAT(outcome.err, Not(testing::ContainsRegex("error:|warning:")));
        EXPECT_EQ(count_calls(trace.path(), "clEnqueueNDRangeKernel"), launches);
    }
}

TEST_P(WayIn, ClpeakRuns) {
    const Outcome outcome = traced({"clpeak", "--kernel-latency"});
    EXPECT_EQ(outcome.exit_code, 0) << outcome;
    EXPECT_THAT(outcome.out, testing::ContainsRegex("Kernel launch latency : [0-9]"));
}

TEST_P(WayIn, HandlesComeBackAsTheProgramKnowsThem) {
    for (const char* scenario : {"queries", "callbacks", "native_kernel", "command_buffer"}) {
        const Outcome outcome = traced({program("handles"), scenario});
        EXPECT_EQ(outcome.exit_code, 0) << scenario << ": " << outcome;
        EXPECT_THAT(outcome.err, Not(testing::ContainsRegex("error:|warning:"))) << scenario;
    }
    EXPECT_EQ(
        calls_named(calls_in(trace.path()), "clCommandFillBufferKHR").at(0)["args"]["pattern"],
        "07000000");
}

TEST_P(WayIn, TheLoadersOwnCallsAreNotRecorded) {
    // With two platforms, ocl-icd also asks for devices, to sort them.
    const Scratch directory;
    directory.write("a.icd", contents("/etc/OpenCL/vendors/pocl.icd"));
    directory.write("b.icd", contents("/etc/OpenCL/vendors/pocl.icd"));
    clshim({"trace", "--via", GetParam(), "-o", trace.path(), "--", program("rough"), "flush", "1"},
           {"OCL_ICD_VENDORS=" + directory.path()});
    Words expected{"clGetDeviceIDs", "clCreateContext",       "clCreateCommandQueue",
                   "clFlush",        "clReleaseCommandQueue", "clReleaseContext"};
    if (GetParam() != "icd") expected.insert(expected.begin(), "clGetPlatformIDs");
    EXPECT_EQ(names_of(calls_in(trace.path())), expected);
}

INSTANTIATE_TEST_SUITE_P(Each, WayIn, testing::Values("preload", "icd", "layer"));

TEST(Library, ExportsOnlyOpenClAndItsOwnApi) {
    const Words symbols =
        lines(run({"nm", "--dynamic", "--defined-only", "--format=just-symbols", library}).out);
    EXPECT_THAT(symbols, testing::Contains("clGetKernelSuggestedLocalWorkSize@@OPENCL_3.1"));
    EXPECT_THAT(symbols,
                testing::Each(testing::MatchesRegex("(cl[A-Z]|clshim_|OPENCL_|CLSHIM_).*")));
}

} // namespace
} // namespace clshim::test
