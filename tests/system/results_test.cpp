// trace --capture over PoCL, and mock --results with no driver.
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <csignal>
#include <filesystem>

#include "core/results/reader.hpp"
#include "tests/support/run.hpp"

namespace clshim::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Results : public testing::Test {
protected:
    static Words cases(const Words& names) { return Words{program("captured")} + names; }

    Outcome capture(const Words& command, const Words& variables = {}, const Words& options = {}) {
        return clshim(Words{"trace", "--capture", "-o", traces} + options + Words{"--"} + command,
                      variables + Words{"BINARY=" + scratch / "real.bin"});
    }
    Outcome replay(const Words& command, const Words& variables = {}, const Words& options = {}) {
        return clshim(Words{"mock", "--results", traces} + options + Words{"--"} + command,
                      variables + Words{"BINARY=" + scratch / "mock.bin",
                                        "OCL_ICD_VENDORS=" + scratch / "none/"});
    }
    Outcome bare(const Words& command) { return run(command, {"BINARY=" + scratch / "bare.bin"}); }

    static void expect_output(const Outcome& outcome, const std::string& out) {
        EXPECT_EQ(outcome.exit_code, 0) << outcome;
        EXPECT_EQ(outcome.out, out) << outcome;
        EXPECT_THAT(outcome.out, Not(HasSubstr("error")));
        EXPECT_THAT(outcome.err, Not(testing::ContainsRegex("-captured]|results-missing|stubbed")));
    }
    static void expect_miss(const Outcome& outcome, const std::string& difference) {
        EXPECT_EQ(outcome.exit_code, 3) << outcome;
        EXPECT_THAT(outcome.err, HasSubstr("[results-missing]"));
        EXPECT_THAT(outcome.err, HasSubstr(difference));
    }

    Scratch scratch;
    const std::string traces = scratch / "traces";
};

class EachCase : public Results, public testing::WithParamInterface<const char*> {};

TEST_P(EachCase, GivesWhatTheDriverGivesAlone) {
    const Words command = cases({GetParam()});
    const std::string expected = bare(command).out;
    ASSERT_NE(expected, "");
    expect_output(capture(command), expected);
    expect_output(replay(command), expected);
    expect_output(replay(command, {}, {"--schedule", "late"}), expected);
}

// The others leave bytes unwritten, which are defined only under clshim.
INSTANTIATE_TEST_SUITE_P(Results, EachCase,
                         testing::Values("gated", "threads", "aliases", "images", "svm", "cached",
                                         "rebuilt", "limits", "refused", "halves", "overtaking",
                                         "cancelled"));

TEST_F(Results, BytesThatNothingWroteDoNotSpoilAMatch) {
    const Words command = cases({"storage", "padding", "linked"});
    const Outcome captured = capture(command, {"MALLOC_PERTURB_=90"});
    EXPECT_THAT(captured.out, HasSubstr("storage: 0 10 ... 0, "));
    EXPECT_THAT(captured.out, HasSubstr("copied 0\npadding: 4321 0"));
    expect_output(replay(command), captured.out);
}

TEST_F(Results, CapturingNeedsNoClangNoChecksAndNoPreload) {
    const Words command = cases({"plain", "padding", "images", "linked", "cached"});
    for (const char* via : {"preload", "icd", "layer"}) {
        std::filesystem::remove(scratch / "real.bin");
        const Outcome captured =
            capture(command, {"CLSHIM_CLANG=/absent"}, {"--check", "off", "--via", via});
        EXPECT_THAT(captured.out, HasSubstr("plain: 0 3"));
        expect_output(replay(command), captured.out);
    }
}

TEST_F(Results, WorksWithVariablesAlone) {
    const Words common = preloaded + Words{"CLSHIM_LOG=off"};
    const Words command{python, SOURCE_DIR "/examples/waves.py"};
    // PyOpenCL's cache is on here, so it gives the source a random ending.
    const Outcome captured =
        run(command, common + Words{"CLSHIM_CAPTURE=1", "CLSHIM_OUTPUT=" + traces,
                                    "XDG_CACHE_HOME=" + scratch / "real"});
    EXPECT_EQ(occurrences(captured.out, "correct"), 2U) << captured;
    for (int round = 0; round < 2; ++round)
        expect_output(run(command, common + Words{"CLSHIM_RESULTS=" + traces,
                                                  "XDG_CACHE_HOME=" + scratch / "mock"}),
                      captured.out);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(traces), {}), 1);
}

TEST_F(Results, ReorderedAndFilteredTestsMatchThoughTheyShareAnOutput) {
    capture(cases({"double", "triple", "half", "plain"}));
    for (const Words& order : {Words{"triple"}, Words{"plain", "triple", "double", "half"}})
        expect_output(replay(cases(order)), bare(cases(order)).out);
}

TEST_F(Results, WithoutAFootprintOldOutputsThatMightShowAreAMiss) {
    capture(cases({"double", "triple", "half"}), {"CLSHIM_CLANG=/absent"});
    expect_miss(replay(cases({"double", "half"})), "(the kernel only writes it)");
}

TEST_F(Results, AMissSaysWhatChangedAndFailsTheCommand) {
    const Words command = cases({"plain", "linked"});
    const Outcome captured = capture(command);
    const Outcome missed = replay(command, {"INPUT=1"});
    expect_miss(missed,
                "argument 0 (in) differs in 1 of 1024 bytes: byte 20 is 0x06, and was 0x05");
    EXPECT_THAT(missed.out, testing::StartsWith("error -14\nplain: 0 0 ... 0,"));
    expect_miss(replay(command, {"FACTOR=4"}), "argument 2 (factor) is 4, and was 3");
    expect_miss(replay(command, {"ITEMS=8"}), "the range is global 8, local NULL");
    expect_miss(replay(command, {"OPTIONS=-DX"}), "build options is '-DX', and was ''");
    expect_miss(replay(command, {"MORE_SOURCE=void f() {}"}),
                "line 13 of the source is 'void f() {}'");
    expect_miss(replay(command, {"TERM_VALUE=6"}), "linked or loaded program differ");
    expect_miss(replay(cases({"padding"})), "No kernel of that name was captured");
    expect_miss(replay(command, {"FACTOR=4"}, {"--check", "off"}), "(factor) is 4");
    expect_output(replay(command, {"OPTIONS=-I /elsewhere"}), captured.out);
}

TEST_F(Results, WhatOpenClHppBuildsByDefaultIsReplayed) {
    const Words variables{"OPTIONS=-cl-std=CL2.0"};
    const Outcome captured = capture(cases({"plain"}), variables);
    // Newer versions of PoCL refuse the option, and so must the mock.
    EXPECT_EQ(replay(cases({"plain"}), variables).out.starts_with("plain: 0 3"),
              captured.out.starts_with("plain: 0 3"));
}

TEST_F(Results, AChangedIncludeIsAMiss) {
    const Words variables{"MORE_SOURCE=#include \"extra.h\"", "OPTIONS=-I ."};
    const Words command = Words{"env", "-C", scratch.path()} + cases({"plain"});
    scratch.write("extra.h", "#define N 1\n");
    const Outcome captured = capture(command, variables);
    scratch.write("extra.h", "#define N 1\r\n");
    expect_output(replay(command, variables), captured.out);
    scratch.write("extra.h", "#define N 2\n");
    expect_miss(replay(command, variables), "a file that the source includes differs");
}

TEST_F(Results, SaysWhatCannotBeCaptured) {
    EXPECT_THAT(capture(cases({"pointers"})).err, HasSubstr("[launch-not-captured]"));
    expect_miss(replay(cases({"pointers"})), "argument 0 holds pointers into SVM");

    const Outcome printed = capture(cases({"printing"}));
    EXPECT_EQ(occurrences(printed.out, "hello"), 1U);
    EXPECT_THAT(printed.err, HasSubstr("[printf-not-captured]"));
    EXPECT_THAT(replay(cases({"printing"})).err, HasSubstr("[printf-not-captured]"));
}

TEST_F(Results, UnorderedLaunchesKeepTheirOwnWrites) {
    capture(cases({"halves"}));
    expect_output(replay(cases({"halves"}), {"HALF=1"}), run(cases({"halves"}), {"HALF=1"}).out);
}

TEST_F(Results, LaunchesThatCannotBePutInOrderAreNotCaptured) {
    EXPECT_THAT(capture(cases({"gated-halves"})).err, HasSubstr("[launch-not-captured]"));
    expect_miss(replay(cases({"gated-halves"}), {"HALF=1"}), "uses the same memory");
}

TEST_F(Results, ABinaryFromBeforeTheRunIsNamed) {
    run(cases({"cached"}), {"BINARY=" + scratch / "real.bin"});
    EXPECT_THAT(capture(cases({"cached"})).err, HasSubstr("empty that cache"));
    expect_miss(replay(cases({"cached"})), "empty that cache");
}

TEST_F(Results, SeveralOutputsOfOneLaunchComeBackInTheirOrderForEachCommand) {
    const Outcome both = capture(
        {"sh", "-c", R"("$0" racing && TERM_VALUE=9 "$0" racing limits)", program("captured")});
    const Outcome first = replay(cases({"racing"}));
    const Outcome second = replay(cases({"racing", "limits"}), {"TERM_VALUE=9"});
    EXPECT_EQ(first.out + second.out, both.out) << first << second;
    EXPECT_EQ(lines(both.out).size(), 7U);
}

TEST_F(Results, ProcessesShareOnePrivateFileThatHoldsEachContentOnce) {
    const std::string sort = program("radix_sort");
    const std::string expected = capture({sort}).out;
    const auto alone = std::filesystem::file_size(results::locate_capture(traces));
    capture({"sh", "-c", R"("$0" & "$0" & "$0"; wait)", sort});
    const std::string file = results::locate_capture(traces);
    EXPECT_GT(std::filesystem::file_size(file), alone);
    EXPECT_LT(std::filesystem::file_size(file), alone + 4096);
    struct stat status {};
    stat(file.c_str(), &status);
    EXPECT_EQ(status.st_mode & 0777, 0600U);
    expect_output(replay({sort}), expected);
}

TEST_F(Results, AKilledCaptureKeepsWhatFinished) {
    const Outcome killed = capture(cases({"killed"}), {"DIE=1"});
    EXPECT_EQ(killed.signal, SIGKILL);
    expect_output(replay(cases({"killed"})), killed.out);
}

TEST_F(Results, RefusesOptionsThatDoNotGoTogether) {
    EXPECT_THAT(clshim({"trace", "--capture", "--", "true"}).err, HasSubstr("add -o DIR"));
    EXPECT_THAT(replay({"true"}, {}, {"--device", "generic-cpu"}).err,
                HasSubstr("leave out --device"));
    clshim({"trace", "-o", traces, "--", program("demo")});
    EXPECT_THAT(replay({"true"}).err, HasSubstr("holds no capture"));
}

// Made on an NVIDIA GPU, in the first version of the format.
class FirstVersion : public Results {
protected:
    FirstVersion() { std::filesystem::copy(data, traces); }

    const std::string data = SOURCE_DIR "/tests/data/v1/capture";
};

TEST_F(FirstVersion, GivesWhatTheGpuGave) {
    Outcome all = replay({program("reduction")});
    all.out += replay({program("radix_sort")}).out;
    all.out += replay({python, SOURCE_DIR "/examples/waves.py"}).out;
    EXPECT_THAT(all.out, testing::StartsWith("NVIDIA"));
    expect_output(all, contents(data + "/output.txt"));
}

TEST_F(FirstVersion, DamageIsRefusedBeforeTheProgramStarts) {
    const std::string sound = contents(traces + "/results.capture");
    const auto flipped = [&](std::size_t at) {
        std::string bytes = sound;
        bytes[at] ^= 2;
        return bytes;
    };
    for (const auto& [bytes, message] : std::vector<std::pair<std::string, std::string>>{
             {flipped(sound.size() / 2), "is damaged"},
             {sound.substr(0, sound.size() - 1), "is damaged"},
             {flipped(8), "format version 3"},
             {"", "is not a clshim capture"}}) {
        scratch.write("traces/results.capture", bytes);
        const Outcome outcome = replay({"echo", "started"});
        EXPECT_EQ(outcome.exit_code, 2);
        EXPECT_EQ(outcome.out, "");
        EXPECT_THAT(outcome.err, HasSubstr(message));
    }
}

} // namespace
} // namespace clshim::test
