#include <numeric>

#include "tests/support/story.hpp"

namespace clshim::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

TEST(Report, CountsAndTimesAgreeWithTheCalls) {
    const Story story({"loop", "500"}, {"mock", "--timing"});
    const Json report = story.report();
    std::vector<long> durations;
    for (const Json& call : story.objects({"--calls", "clSetKernelArg"}))
        durations.push_back(call["duration_ns"]);
    std::ranges::sort(durations);
    const Json row = where(report["calls"], "call", "clSetKernelArg").at(0);
    EXPECT_EQ(row["count"], 1000);
    EXPECT_EQ(row["total_ns"], std::accumulate(durations.begin(), durations.end(), 0L));
    EXPECT_EQ(row["max_ns"], durations.back());
    for (const auto& [key, rank] : {std::pair{"p50_ns", 499}, {"p90_ns", 899}, {"p99_ns", 989}})
        EXPECT_NEAR(row[key], durations[rank], durations[rank] / 50.0);

    long device_ns = 0;
    for (const Json& command : story.objects({"--commands", "--kernel", "k"}))
        device_ns += command["end_ns"].get<long>() - command["start_ns"].get<long>();
    EXPECT_EQ(report["kernels"][0]["launches"], 500);
    EXPECT_EQ(report["kernels"][0]["total_ns"], device_ns);
    EXPECT_EQ(report["transfers"][0]["bytes"], 2000);
    for (const char* table : {"waste", "leaks", "failures"}) EXPECT_THAT(report[table], IsEmpty());
}

TEST(Report, PointsToWasteFailuresAndLeaksByLine) {
    const Json report = Story({"wasteful"}).report();
    EXPECT_EQ(where(report["waste"], "kind", "repeated build").at(0)["count"], 1);
    EXPECT_EQ(where(report["waste"], "kind", "buffer remade").at(0)["count"], 19);
    const Json finishes = where(report["waste"], "kind", "clFinish after each launch").at(0);
    EXPECT_EQ(finishes["count"], 20);
    EXPECT_THAT(finishes["at"], HasSubstr("story.cpp"));
    EXPECT_EQ(report["failures"].at(0)["status"], "CL_INVALID_BUFFER_SIZE");
    ASSERT_EQ(report["leaks"].size(), 1U);
    EXPECT_EQ(report["leaks"][0]["bytes"], 1000);
    EXPECT_EQ(report["totals"]["peak_bytes"], 1000 + 4096);
}

TEST(Report, FindingsComeFirstAndAreShownWithTheirCall) {
    const Story story({"wasteful"});
    const Json finding = story.report()["findings"].at(0);
    EXPECT_EQ(finding["call"], "clCreateBuffer");
    EXPECT_EQ(finding["count"], 3);
    EXPECT_EQ(occurrences(story.read("show").out, "error: clCreateBuffer"), 1U);
    const std::string text = story.read("report").out;
    EXPECT_LT(text.find(finding["rule"]), text.find("\nCalls\n"));
    EXPECT_EQ(story.objects({"--failed"}).at(0)["findings"][0]["rule"], finding["rule"]);
    EXPECT_THAT(story.show({"--failed"}).at(1), testing::StartsWith("  error: clCreateBuffer"));
    EXPECT_THAT(story.read("export").out,
                HasSubstr("error: " + finding["rule"].get<std::string>()));
}

TEST(Report, InjectedFaultsAreToldFromRealFailures) {
    const Story story({"quoting", "-DTWO"},
                      {"mock", "--fail", "clBuildProgram:2=CL_OUT_OF_HOST_MEMORY"});
    const auto builds = story.objects({"--calls", "clBuildProgram"});
    EXPECT_FALSE(builds.at(0).contains("injected"));
    const std::string cause = builds.at(1)["injected"];
    EXPECT_THAT(story.show({"--failed"}), testing::Contains("  injected: " + cause));
    EXPECT_EQ(story.report()["injected"].at(0)["fault"], cause);
}

TEST(Report, MemoryCountsImagesAndTheParentsOfSubBuffers) {
    const Json report = Story({"memory"}).report();
    EXPECT_EQ(report["totals"]["peak_bytes"], 1024 + 512);
    EXPECT_EQ(report["transfers"].at(0)["bytes"], 4 * 2 * 4);
    EXPECT_THAT(report["leaks"], IsEmpty());
}

// The document once its scripts, and then this one, have run.
std::string in_browser(const Story& story, const std::string& script) {
    const std::string page =
        story.scratch.write("page.html", story.read("report", {"--format", "html"}).out +
                                             "<script>" + script + "</script>");
    const Outcome outcome = run(
        Words{"chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
              "--disable-background-networking", "--disable-component-update", "--disable-sync",
              "--enable-logging=stderr", "--user-data-dir=" + story.scratch / "profile"} +
        (geteuid() == 0 ? Words{"--no-sandbox"} : Words{}) + Words{"--dump-dom", "file://" + page});
    EXPECT_EQ(outcome.exit_code, 0) << outcome;
    // A script's error would be there, and so would a request that the page's policy blocks.
    EXPECT_THAT(outcome.err, Not(HasSubstr(":CONSOLE")));
    return outcome.out;
}

TEST(HtmlReport, SortsItsTablesAndAsksForNothing) {
    const Story story({"loop", "20000"}, {"mock", "--timing"});
    EXPECT_LT(story.read("report", {"--format", "html"}).out.size(), 100'000U);
    EXPECT_THAT(in_browser(story, R"(
        const first = column => {
            document.querySelectorAll("#calls th button")[column].click();
            return document.querySelector("#calls td").textContent;
        };
        document.title = [first(1), first(0), first(0), document.querySelectorAll("svg").length,
                          performance.getEntriesByType("resource").length].join())"),
                HasSubstr("<title>clSetKernelArg,clBuildProgram,clSetKernelArg,3,0</title>"));
}

TEST(HtmlReport, TheProgramsTextStaysTextEverywhere) {
    const std::string markup = "</code></pre><b id=added>\"'&amp;</b>";
    const Story story({"quoting", markup + "\x1b[2J\x01\xff\xc2\x9b"});
    EXPECT_THAT(in_browser(story, R"(
        document.title = [document.querySelectorAll("#added").length,
            document.querySelector("#builds").textContent.includes(`<b id=added>"'&amp;`)].join())"),
                HasSubstr("<title>0,true</title>"));
    EXPECT_THAT(story.report()["builds"].dump(), HasSubstr("<b id=added>"));
    EXPECT_THAT(story.objects({"--calls", "clCreateKernel"}).at(0)["args"]["kernel_name"],
                testing::StartsWith(markup));
    EXPECT_TRUE(Json::accept(story.read("export").out));
    for (const char* verb : {"show", "report", "export"})
        EXPECT_EQ(story.read(verb).out.find_first_of("\x1b\x01\xff\x9b"), std::string::npos)
            << verb;
}

TEST(Export, HasTracksFlowsAndMemory) {
    const Story story({"wasteful"}, {"trace", "--timing"});
    ASSERT_EQ(story.read("export", {"-o", story.scratch / "out.json"}).exit_code, 0);
    const std::vector<Json> events =
        Json::parse(contents(story.scratch / "out.json"))["traceEvents"];
    const auto launches = where(events, "name", "clEnqueueNDRangeKernel");
    const auto kernels = where(events, "name", "k");
    const auto starts = where(events, "ph", "s");
    const auto ends = where(events, "ph", "f");
    ASSERT_EQ(kernels.size(), 21U);
    for (std::size_t i = 0; i < kernels.size(); ++i) {
        EXPECT_EQ(starts.at(i)["id"], ends.at(i)["id"]);
        EXPECT_EQ(starts[i]["tid"], launches.at(i)["tid"]);
        EXPECT_GE(starts[i]["ts"], launches[i]["ts"]);
        EXPECT_LE(starts[i]["ts"],
                  launches[i]["ts"].get<double>() + launches[i]["dur"].get<double>());
        EXPECT_EQ(ends[i]["ts"], kernels[i]["ts"]);
        EXPECT_EQ(ends[i]["tid"], kernels[i]["tid"]);
    }
    EXPECT_THAT(where(where(events, "ph", "M"), "tid", kernels[0]["tid"]).at(0)["args"]["name"],
                testing::StartsWith("queue#1 "));
    EXPECT_EQ(where(events, "ph", "C").back()["args"]["bytes"], 1000);
}

void expect_one_run_of_ranks(const Scratch& scratch) {
    const auto calls = calls_in(scratch / "trace");
    EXPECT_TRUE(
        std::ranges::is_sorted(calls, {}, [](const Json& call) { return call["start_ns"]; }));
    for (const char* rank : {"0", "1", "2"})
        EXPECT_EQ(calls_named(where(calls, "rank", rank), "clEnqueueNDRangeKernel").size(), 5U);
    const Json report = Json::parse(clshim({"report", scratch / "trace", "--format", "json"}).out);
    EXPECT_EQ(report["kernels"][0]["launches"], 15);
    // mpirun itself may ask OpenCL about the hardware.
    EXPECT_EQ(where(report["processes"], "rank", "2").size(), 1U);
    EXPECT_THAT(clshim({"export", scratch / "trace"}).out, HasSubstr("rank 2 on "));
}

TEST(ManyProcesses, TheRanksOfAnMpiJobAreOneRunWhicheverLauncherIsOutside) {
    const Words mpirun{"mpirun",
                       "--allow-run-as-root",
                       "--oversubscribe",
                       "--mca",
                       "oob_tcp_if_include",
                       "lo",
                       "--mca",
                       "plm",
                       "isolated",
                       "-n",
                       "3"};
    const Words loop{program("story"), "loop", "5"};
    const Scratch scratch;
    for (const bool inside : {true, false, true}) {
        const std::string log = scratch / "log";
        std::filesystem::remove(log);
        const Words mock{clshim_program, "mock", "-o", scratch / "trace", "--log", log, "--"};
        const Outcome outcome = run((inside ? mpirun + mock : mock + mpirun) + loop);
        ASSERT_EQ(outcome.exit_code, 0) << outcome;
        expect_one_run_of_ranks(scratch);
        EXPECT_EQ(occurrences(contents(log), "clEnqueueNDRangeKernel("), 15U);
    }
}

TEST(ManyProcesses, TheTasksOfASlurmStepAreOneRun) {
    const Scratch scratch;
    for (const std::string task : {"0", "1", "2"}) {
        clshim({"mock", "-o", scratch / "trace", "--", program("story"), "loop", "5"},
               {"SLURM_JOB_ID=77", "SLURM_STEP_ID=0", "SLURM_STEP_NUM_TASKS=3",
                "SLURM_PROCID=" + task});
    }
    expect_one_run_of_ranks(scratch);
}

} // namespace
} // namespace clshim::test
