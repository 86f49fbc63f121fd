#include <csignal>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/run.hpp"

namespace clshim::test {
namespace {

using testing::HasSubstr;

class Findings : public testing::Test {
protected:
    static Outcome mock(const std::string& name, const Words& options = {}) {
        return clshim(Words{"mock"} + options + Words{"--", cases, name});
    }
    static int line_marked(const std::string& mark) {
        const std::string source = contents(SOURCE_DIR "/tests/programs/findings_cases.cpp");
        const std::string before = source.substr(0, source.find("// " + mark + '\n'));
        return static_cast<int>(occurrences(before, "\n")) + 1;
    }
    static std::string at(const std::string& function, const std::string& mark) {
        return "at " + function + " (findings_cases.cpp:" + std::to_string(line_marked(mark)) + ")";
    }
    nlohmann::json only_finding() const {
        const Words found = lines(contents(jsonl));
        EXPECT_EQ(found.size(), 1U) << contents(jsonl);
        return nlohmann::json::parse(found.at(0));
    }

    static inline const std::string cases = BINARY_DIR "/programs/findings_cases";
    Scratch scratch;
    const std::string jsonl = scratch / "f.jsonl";
    const Words no_launcher{"OCL_ICD_VENDORS=" + vendors, "CLSHIM_LOG=off",
                            "CLSHIM_FINDINGS=" + jsonl};
};

TEST_F(Findings, ARepeatIsCountedAndNotPrinted) {
    const Outcome outcome = mock("repeat", {"--findings", jsonl});
    EXPECT_EQ(outcome.exit_code, 0);
    EXPECT_EQ(occurrences(outcome.err, "clshim: error: "), 1U) << outcome;
    EXPECT_THAT(outcome.err, HasSubstr("so the call fails with CL_INVALID_HOST_PTR.\n  fix: "));
    EXPECT_THAT(outcome.err, HasSubstr(at("upload_keys", "plain")));
    EXPECT_THAT(outcome.err, HasSubstr("clshim: summary: 1 error\n"));
    EXPECT_EQ(only_finding()["count"], 100);
    EXPECT_EQ(only_finding()["line"], line_marked("plain"));
    EXPECT_EQ(only_finding()["status"], "CL_INVALID_HOST_PTR");
}

TEST_F(Findings, OverAVendorTheCallIsNotSaidToFail) {
    const Outcome outcome = clshim({"trace", "--log", "off", "--", cases, "inlined"});
    EXPECT_THAT(outcome.err, HasSubstr("the specification gives CL_INVALID_HOST_PTR"));
    EXPECT_THAT(outcome.err, HasSubstr(at("inlined_upload", "inlined")));
}

TEST_F(Findings, ThePlaceIsPastTheWrapperByEveryWayIn) {
    for (const Outcome& outcome : {mock("wrapper"), run({cases, "wrapper"}, no_launcher)}) {
        for (const char* mark : {"first wrapped", "second wrapped", "wrapped leak"})
            EXPECT_THAT(outcome.err, HasSubstr(at("through_wrapper", mark)));
    }
}

TEST_F(Findings, LinesThatShareAWrapperAreToldApartInEveryPass) {
    mock("often", {"--findings", jsonl});
    std::map<int, int> counts;
    for (const std::string& line : lines(contents(jsonl))) {
        const auto finding = nlohmann::json::parse(line);
        counts[finding["line"]] = finding["count"];
    }
    EXPECT_EQ(counts, (std::map<int, int>{{line_marked("each pass"), 200},
                                          {line_marked("even pass"), 100},
                                          {line_marked("fourth pass"), 50},
                                          {line_marked("fifth pass"), 40}}));
}

TEST_F(Findings, AStrippedProgramGetsModuleAndOffset) {
    ASSERT_EQ(run({"strip", "-o", scratch / "bare", cases}).exit_code, 0);
    EXPECT_THAT(clshim({"mock", "--", scratch / "bare", "repeat"}).err, HasSubstr("at bare+0x"));
}

TEST_F(Findings, ACrashLosesNothing) {
    EXPECT_EQ(mock("crash", {"--findings", jsonl}).signal, SIGKILL);
    EXPECT_EQ(only_finding()["count"], 100);
    EXPECT_EQ(run({cases, "crash"}, no_launcher).signal, SIGKILL);
    EXPECT_EQ(only_finding()["count"], 64);
}

TEST_F(Findings, ProcessesMergeAndRunsDoNot) {
    run({"sh", "-c", R"("$0" repeat & "$0" repeat; wait)", cases}, no_launcher);
    EXPECT_EQ(only_finding()["count"], 200);
    run({cases, "clean"}, no_launcher);
    EXPECT_EQ(contents(jsonl), "");
    // The child does not take the parent's objects for its leaks, either.
    mock("fork", {"--findings", jsonl});
    EXPECT_EQ(only_finding()["count"], 2);
}

TEST_F(Findings, MarkupAndBadBytesStayText) {
    EXPECT_EQ(mock("markup", {"--findings", scratch / "f.sarif"}).err.find('\x1b'),
              std::string::npos);
    const auto sarif = nlohmann::json::parse(contents(scratch / "f.sarif"));
    EXPECT_EQ(sarif["version"], "2.1.0");
    EXPECT_EQ(sarif["runs"][0]["results"][0]["level"], "error");
    mock("markup", {"--findings", scratch / "f.xml"});
    const char* reader = "import sys, xml.etree.ElementTree as E\n"
                         "print(E.parse(sys.argv[1]).find('.//failure').text)";
    EXPECT_THAT(run({python, "-c", reader, scratch / "f.xml"}).out, HasSubstr("-DX=\"<"));
}

TEST_F(Findings, ABadFileStopsTheRun) {
    for (const std::string& path : {scratch / "f.txt", scratch / "absent/f.xml"}) {
        const Outcome outcome = mock("repeat", {"--findings", path});
        EXPECT_EQ(outcome.exit_code, 2);
        EXPECT_THAT(outcome.err, HasSubstr(path));
        EXPECT_EQ(outcome.out, "");
    }
}

TEST_F(Findings, StrictFailsForAFindingOrForNoCall) {
    EXPECT_EQ(mock("clean", {"--strict"}).exit_code, 0);
    EXPECT_EQ(mock("repeat", {"--strict"}).exit_code, 3);
    EXPECT_EQ(clshim({"mock", "--strict", "--", "true"}).exit_code, 3);
    EXPECT_EQ(clshim({"mock", "--strict", "--", "false"}).exit_code, 1);
    EXPECT_EQ(run({cases, "repeat"}, no_launcher + Words{"CLSHIM_STRICT=1"}).exit_code, 3);
}

TEST_F(Findings, SuppressionsMatchRuleCallAndPlace) {
    const auto status_with = [&](const std::string& text) {
        return mock("repeat", {"--strict", "--suppress", scratch.write("s", text)}).exit_code;
    };
    EXPECT_EQ(status_with("\xEF\xBB\xBF# known\r\n\r\nbuffer-host-*\r\n"), 0);
    EXPECT_EQ(status_with("call:clCreateBuffer function:upload_keys"), 0);
    EXPECT_EQ(status_with("programs/findings_cases.cpp:" + std::to_string(line_marked("plain"))),
              0);
    EXPECT_EQ(status_with("clCreateBuffer findings_cases.cpp:1"), 3);
    EXPECT_THAT(mock("clean", {"--suppress", scratch.write("s", "\n\nclCreateBufer\n")}).err,
                HasSubstr("s:3: there is no OpenCL function 'clCreateBufer'; did you mean"));
}

TEST_F(Findings, TheContextsCallbackHearsEveryErrorEvenWithChecksOff) {
    const Outcome outcome = mock("repeat", {"--check", "off"});
    EXPECT_EQ(outcome.err, "");
    EXPECT_EQ(occurrences(outcome.out, "CL_INVALID_HOST_PTR"), 100U);
}

TEST_F(Findings, BreakRaisesATrap) { EXPECT_EQ(mock("repeat", {"--break"}).signal, SIGTRAP); }

TEST_F(Findings, LeaksAreWarningsOnEvidence) {
    const Outcome kept = mock("kept", {"--strict"});
    EXPECT_EQ(kept.exit_code, 0);
    EXPECT_THAT(kept.err, HasSubstr("[object-alive-at-exit]"));
    const Outcome growth = mock("growth", {"--strict"});
    EXPECT_EQ(growth.exit_code, 3);
    EXPECT_THAT(growth.err, HasSubstr("50 events that were never released [objects-accumulate]"));
    EXPECT_THAT(growth.err, HasSubstr(at("write_with_events", "events")));
    mock("svm", {"--findings", jsonl});
    EXPECT_EQ(only_finding()["rule"], "object-leaked");
    EXPECT_EQ(only_finding()["call"], "clSVMAlloc");
    EXPECT_EQ(only_finding()["related"][0]["call"], "clReleaseContext");
}

} // namespace
} // namespace clshim::test
