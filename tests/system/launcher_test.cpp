#include <csignal>
#include <filesystem>

#include <gmock/gmock.h>

#include "core/drivers/loader_search.hpp"
#include "tests/support/trace.hpp"

namespace clshim::test {
namespace {

using testing::HasSubstr;

// One message, a failure, and a program that was not started.
void expect_refusal(const Words& arguments, const std::string& cause, const Words& variables = {}) {
    const Outcome outcome = clshim(arguments, variables);
    EXPECT_GT(outcome.exit_code, 0) << outcome;
    EXPECT_EQ(outcome.out, "");
    EXPECT_EQ(lines(outcome.err).size(), 1U) << outcome;
    EXPECT_THAT(outcome.err,
                testing::AllOf(testing::StartsWith("clshim: error: "), HasSubstr(cause)));
}

const Words then_echo{"--", "echo", "started"};

TEST(Launcher, RefusesABadCommandLine) {
    expect_refusal({"mock", "--", "no-such-program"}, "cannot run no-such-program");
    expect_refusal({"mock"}, "usage: clshim mock");
    expect_refusal({"mokc"}, "did you mean mock?");
    expect_refusal(Words{"trace", "--ouput", "x"} + then_echo, "did you mean --output?");
    expect_refusal(Words{"trace", "--device", "x"} + then_echo, "an option of clshim mock");
    expect_refusal(Words{"mock", "--check", "deeep"} + then_echo, "did you mean deep?");
    expect_refusal(Words{"mock", "--check", "off", "--check", "deep"} + then_echo,
                   "more than once");
    expect_refusal(Words{"mock", "--log"} + then_echo, "--log");
    expect_refusal(Words{"mock"} + then_echo, "CLSHIM_CHECK is 'all'", {"CLSHIM_CHECK=all"});
}

TEST(Launcher, RefusesADriverThatItCannotUse) {
    const Scratch empty;
    expect_refusal(Words{"trace", "--driver", "acme"} + then_echo,
                   "no driver named 'acme'; installed: ");
    expect_refusal(Words{"trace", "--driver", "libacme.so"} + then_echo,
                   "cannot open shared object file");
    expect_refusal(Words{"trace", "--driver", "libm.so.6"} + then_echo, "not an OpenCL ICD");
    expect_refusal(Words{"trace", "--driver", drivers::system_loader()} + then_echo,
                   "it is an OpenCL loader");
    expect_refusal(Words{"trace", "--driver", library} + then_echo, "clshim itself");
    expect_refusal(Words{"trace", "--driver", vendors + "clshim.icd"} + then_echo, "clshim itself");
    expect_refusal(Words{"trace"} + then_echo, "use clshim mock",
                   {"OCL_ICD_VENDORS=" + empty.path()});
    expect_refusal(Words{"trace"} + then_echo, "use clshim mock", {"OCL_ICD_VENDORS=" + vendors});
}

TEST(Launcher, RefusesOutputsThatItCannotWriteAndFilesThatAreNoTrace) {
    const Scratch scratch;
    const std::string file =
        scratch.write("file", "some text, long enough to be a header of a trace");
    expect_refusal(Words{"mock", "-o", file} + then_echo, "Not a directory");
    expect_refusal(Words{"mock", "--log", file + "/log"} + then_echo, "cannot write");
    expect_refusal({"show", file}, "is not a clshim trace");
    expect_refusal({"show", scratch.path()}, "holds no clshim trace");
    expect_refusal({"show", scratch / "absent"}, "No such file");
    EXPECT_EQ(contents(file).size(), 48U);
}

TEST(Launcher, WithoutItABadSettingStopsTheProgramAtItsFirstCall) {
    const Outcome outcome = run({program("demo")}, {"OCL_ICD_VENDORS=" + vendors,
                                                    "CLSHIM_DRIVER=" + library, "CLSHIM_OUPUT=x"});
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err,
                HasSubstr("CLSHIM_OUPUT is not a setting; did you mean CLSHIM_OUTPUT?"));
    EXPECT_THAT(outcome.err, HasSubstr("clshim itself"));
}

TEST(Launcher, PassesStreamsArgumentsAndTheEndThrough) {
    const Outcome outcome = run({clshim_program, "mock", "sh", "-c", R"(cat; echo "$@"; exit 5)",
                                 "sh", "--help", "--", "a b"},
                                {}, "input ");
    EXPECT_EQ(outcome.out, "input --help -- a b\n");
    EXPECT_EQ(outcome.exit_code, 5);
    EXPECT_THAT(outcome.err, HasSubstr("no OpenCL call"));
    EXPECT_EQ(clshim({"mock", "--", "sh", "-c", "kill -TERM $$"}).signal, SIGTERM);
}

TEST(Launcher, TraceNeverBecomesTheMock) {
    EXPECT_THAT(clshim({"trace", "--", "clinfo", "-l"}, {"CLSHIM_DEVICE=generic-gpu"}).out,
                HasSubstr("Portable Computing Language"));
}

TEST(Launcher, ASecondRunLeavesTheFirstWholeAndBothPrivate) {
    const Scratch trace;
    clshim({"mock", "-o", trace.path(), "--", program("rough"), "flush", "1"});
    const std::filesystem::path first = *std::filesystem::directory_iterator(trace.path());
    clshim({"mock", "-o", trace.path(), "--", program("rough"), "flush", "2"});
    clshim({"mock", "-o", trace.path(), "--", "no-such-program"});
    EXPECT_EQ(count_calls(trace.path(), "clFlush"), 2U);
    EXPECT_EQ(
        occurrences(clshim({"show", trace.path(), "--run", first.filename()}).out, "clFlush("), 1U);
    for (const auto& entry : std::filesystem::recursive_directory_iterator(trace.path())) {
        EXPECT_EQ(entry.status().permissions() & ~std::filesystem::perms::owner_all,
                  std::filesystem::perms::none)
            << entry;
    }
}

TEST(Launcher, TheDemoExplainsItsMistakeAtItsLine) {
    const Outcome outcome = clshim({"mock", "--log", "-", "--", program("demo")});
    EXPECT_EQ(outcome.exit_code, 0);
    EXPECT_THAT(
        outcome.err,
        testing::ContainsRegex(
            R"(clCreateBuffer\(context#1, CL_MEM_READ_WRITE, size=80, host_ptr=0x[0-9a-f]+\) = NULL CL_INVALID_HOST_PTR  [0-9])"));
    EXPECT_THAT(outcome.err,
                HasSubstr("clshim: error: clCreateBuffer was given a host_ptr that its flags do "
                          "not use [buffer-host-ptr-unused]\n"
                          "  flags is CL_MEM_READ_WRITE, with neither CL_MEM_COPY_HOST_PTR nor "
                          "CL_MEM_USE_HOST_PTR,\n"
                          "  so the call fails with CL_INVALID_HOST_PTR.\n"
                          "  fix: add CL_MEM_COPY_HOST_PTR to upload the 80 bytes, or pass NULL\n"
                          "  at upload_keys (demo.c:5)\n"));
}

TEST(Doctor, TriesEachWayIn) {
    const Outcome outcome = clshim({"doctor"});
    EXPECT_EQ(outcome.exit_code, 0);
    EXPECT_THAT(outcome.out, HasSubstr("Portable Computing Language"));
    EXPECT_EQ(occurrences(outcome.out, " works\n"), 4U) << outcome;

    const Scratch empty;
    EXPECT_EQ(
        occurrences(clshim({"doctor"}, {"OCL_ICD_VENDORS=" + empty.path()}).out, "use clshim mock"),
        3U);
}

} // namespace
} // namespace clshim::test
