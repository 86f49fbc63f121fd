#include <csignal>
#include <future>
#include <set>

#include "tests/support/story.hpp"

namespace clshim::test {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// For a shell.
std::string show_command(const std::string& trace) {
    return "'" + clshim_program + "' show '" + trace + "'";
}

TEST(Show, FiltersByCallFailureAndKernel) {
    const Story story({"wasteful"});
    EXPECT_EQ(names_of(story.objects({"--failed"})), Words(3, "clCreateBuffer"));
    EXPECT_THAT(names_of(story.objects({"--calls", "clEnqueue*", "--calls", "!*Kernel"})),
                ElementsAre("clEnqueueReadBuffer"));
    const auto of_kernel = story.objects({"--kernel", "k"});
    EXPECT_EQ(calls_named(of_kernel, "clEnqueueNDRangeKernel").size(), 21U);
    EXPECT_EQ(calls_named(of_kernel, "clCreateKernel").size(), 2U);
    EXPECT_THAT(calls_named(of_kernel, "clFinish"), IsEmpty());
    EXPECT_THAT(story.show({"--kernel", "other*"}), IsEmpty());
}

TEST(Show, AnObjectsLifeIncludesTheLaunchesThatUseIt) {
    EXPECT_THAT(names_of(Story({"wasteful"}).objects({"--object", "buffer#3"})),
                ElementsAre("clCreateBuffer", "clSetKernelArg", "clEnqueueNDRangeKernel",
                            "clReleaseMemObject"));
}

TEST(Show, FiltersByProcessThreadAndTime) {
    const Story story({"crowd", "3"});
    const auto all = story.objects();
    const Json flush = calls_named(all, "clFlush").at(1);
    const Json finish = calls_named(all, "clFinish").at(1);
    EXPECT_THAT(story.objects({"--tid", flush["tid"].dump()}), ElementsAre(flush));
    EXPECT_THAT(story.objects({"--pid", finish["pid"].dump()}), ElementsAre(finish));
    EXPECT_THAT(story.objects({"--from", flush["start_ns"].dump() + "ns", "--to",
                               finish["start_ns"].dump() + "ns"}),
                ElementsAre(flush, finish));
}

TEST(Show, BadFiltersAreRefusedByName) {
    const Story story({"loop", "1"});
    for (const auto& [option, value, message] :
         {std::tuple{"--calls", "clFinsh", "did you mean clFinish"},
          {"--object", "bufer#1", "did you mean buffer"},
          {"--from", "soon", "such as 1.5s"},
          {"--pid", "-1", "must be a number"}}) {
        const Outcome outcome = story.read("show", {std::string(option) + '=' + value});
        EXPECT_EQ(outcome.exit_code, 2);
        EXPECT_THAT(outcome.err, HasSubstr(message));
    }
}

TEST(Show, HasColourOnlyOnATerminalAndIsQuietOnAClosedPipe) {
    const Story story({"loop", "5000"});
    const std::string show = show_command(story.trace);
    EXPECT_THAT(story.show(), Each(Not(HasSubstr("\x1b"))));
    EXPECT_THAT(run({"script", "-qc", show + " --calls clCreateKernel", "/dev/null"},
                    {"TERM=xterm", "NO_COLOR="})
                    .out,
                HasSubstr("\x1b[36mkernel#1"));
    const Outcome piped = run({"sh", "-c", show + " | head -1"});
    EXPECT_EQ(lines(piped.out).size(), 1U);
    EXPECT_EQ(piped.err, "");
}

TEST(Show, StableIsTheSameForRacingThreadsCallbacksAndPolls) {
    for (const Words& format : {Words{"--stable"}, Words{"--stable", "--format", "jsonl"}}) {
        const Words first = Story({"racing"}, {"trace"}).show(format);
        EXPECT_THAT(first, Contains(HasSubstr("event_notify")).Times(20));
        EXPECT_THAT(first, Each(Not(HasSubstr("0x"))));
        for (int again = 0; again < 3; ++again)
            EXPECT_EQ(Story({"racing"}, {"trace"}).show(format), first);
    }
    EXPECT_EQ(Story({"crowd", "5"}).show({"--stable"}), Story({"crowd", "5"}).show({"--stable"}));
}

TEST(Show, ExtractsSourceOptionsAndALogThatTheProgramNeverAskedFor) {
    const Story story({"quoting", "-DTWO"});
    const std::string folder = story.scratch / "programs";
    EXPECT_EQ(story.read("show", {"--extract", folder}).exit_code, 0);
    EXPECT_EQ(contents(folder + "/program-1.cl"), "#error -DTWO\n");
    EXPECT_EQ(contents(folder + "/program-1.options"), "-DONE=1\n-DTWO\n");
    EXPECT_THAT(contents(folder + "/program-1.log"), HasSubstr("error: -DTWO"));
    EXPECT_THAT(story.read("show", {"--extract", folder}).err, HasSubstr("is not empty"));
}

TEST(Show, OpensThousandsOfThreadsAndProcessesWithFewDescriptors) {
    const Story story({"crowd", "1100"});
    const Outcome shown = run({"sh", "-c", "ulimit -n 20; " + show_command(story.trace)});
    EXPECT_EQ(occurrences(shown.out, "clFlush("), 1100U);
    EXPECT_EQ(occurrences(shown.out, "clFinish("), 1100U);
    EXPECT_EQ(story.report()["processes"].size(), 1101U);
}

void await(const std::string& path, const std::string& text) {
    for (int tries = 0; tries < 6000; ++tries, usleep(10'000)) {
        if (std::filesystem::exists(path) && contents(path).find(text) != std::string::npos) return;
    }
    ADD_FAILURE() << path << " never got " << text;
}

void expect_whole_log_of_stuck(const std::string& log) {
    EXPECT_EQ(occurrences(log, "clFlush(queue#1) = CL_SUCCESS"), 100'000U);
    EXPECT_EQ(occurrences(log, "clReleaseMemObject(buffer#1) never returned"), 1U);
}

TEST(Following, TheLogAndShowGrowWhileTheProgramRunsAndAreWholeAfterItsDeath) {
    for (const bool own_trace : {false, true}) {
        const Scratch scratch;
        const Words output = own_trace ? Words{"-o", scratch / "trace"} : Words{};
        auto running = std::async([&] {
            return clshim(Words{"mock", "--log", scratch / "log"} + output +
                          Words{"--", program("story"), "stuck", scratch / "go"});
        });
        await(scratch / "log", "clSetMemObjectDestructorCallback");
        auto following = std::async([&] {
            if (own_trace)
                run({"sh", "-c", show_command(scratch / "trace") + " -f >'" + scratch / "shown'"});
        });
        if (own_trace) await(scratch / "shown", "clSetMemObjectDestructorCallback");
        EXPECT_THAT(contents(scratch / "log"), Not(HasSubstr("never returned")));
        scratch.write("go", "");
        EXPECT_EQ(running.get().signal, SIGKILL);
        following.get();
        expect_whole_log_of_stuck(contents(scratch / "log"));
        if (!own_trace) continue;
        EXPECT_EQ(contents(scratch / "shown"), contents(scratch / "log"));
        EXPECT_EQ(clshim({"show", scratch / "trace"}).out, contents(scratch / "log"));
    }
}

TEST(Following, TheLogIsCompletedEvenIfTheLauncherIsKilled) {
    const Scratch scratch;
    const Outcome outcome =
        run({"sh", "-c",
             "\"$0\" mock --log \"$1/log\" -- \"$2\" stuck \"$1/go\" & "
             "until grep -qs DestructorCallback \"$1/log\"; do sleep 0.05; done; kill -9 $!",
             clshim_program, scratch.path(), program("story")},
            {"TMPDIR=" + scratch.path()});
    await(scratch / "log", "never returned");
    expect_whole_log_of_stuck(contents(scratch / "log"));
}

TEST(Following, ALogOnStderrEndsWithTheCallInFlight) {
    const Outcome outcome = clshim({"mock", "--log", "-", "--", program("story"), "stuck", "/"});
    EXPECT_EQ(outcome.signal, SIGKILL);
    expect_whole_log_of_stuck(outcome.err);
}

TEST(Recording, CanBeLimitedByPattern) {
    const Story story({"loop", "2"}, {"mock", "--calls", "clEnqueue*,!*Read*"});
    EXPECT_THAT(names_of(story.objects()),
                ElementsAre("clEnqueueNDRangeKernel", "clEnqueueNDRangeKernel"));
    EXPECT_THAT(story.read("show").err, HasSubstr("only the calls that match"));
    EXPECT_THAT(story.report()["leaks"], IsEmpty());
}

TEST(Recording, CanBeLimitedBySizeAndKeepsTheNewestCalls) {
    const Story story({"mistake_and_loop", "30000"}, {"mock", "--max-size", "256K"});
    EXPECT_LE(std::filesystem::file_size(story.file()), 256U << 10);
    const Outcome shown = story.read("show", {"--calls", "clSetKernelArg"});
    EXPECT_EQ(shown.exit_code, 0);
    EXPECT_THAT(shown.err, HasSubstr("the size limit has dropped calls"));
    const Words calls = lines(shown.out);
    ASSERT_GT(calls.size(), 2000U);
    int pass = 30000;
    for (auto line = calls.rbegin(); line < calls.rend() - 1; line += 2)
        ASSERT_THAT(*line, HasSubstr("arg_value=" + std::to_string(--pass) + ')'));
    const Json report = story.report();
    EXPECT_EQ(report["kernels"][0]["kernel"], "k");
    EXPECT_EQ(report["findings"].at(0)["call"], "clCreateBuffer");
    EXPECT_THAT(story.objects({"--failed"}), IsEmpty());
}

class Damage : public testing::Test {
protected:
    // The calls that the changed file gives as good ones, none of which may be new.
    std::size_t good_calls_in(const std::string& changed) {
        outcome = clshim({"show", story.scratch.write("changed.clshim", changed)});
        EXPECT_EQ(outcome.signal, 0);
        std::size_t good = 0;
        for (const std::string& line : lines(outcome.out)) {
            if (line.find("damaged, may be wrong") != line.npos) continue;
            good += std::isalpha(line[0]) != 0 ? 1 : 0;
            // A damaged thread id makes a second thread, and so adds a prefix.
            EXPECT_TRUE(known.contains(line.substr(line[0] == '[' ? line.find(' ') + 1 : 0)))
                << line;
        }
        return good;
    }

    const Story story{{"loop", "3000"}, {"mock", "--check", "off"}};
    const std::string bytes = contents(story.file());
    const Words whole = story.show();
    const std::set<std::string> known{whole.begin(), whole.end()};
    const std::size_t second_chunk = bytes.find("\xC1"
                                                "CHK",
                                                bytes.find("\xC1"
                                                           "CHK") +
                                                    1);
    Outcome outcome;
};

TEST_F(Damage, ACutTraceGivesEveryCallBeforeTheCut) {
    const std::size_t half = good_calls_in(bytes.substr(0, bytes.size() / 2));
    EXPECT_THAT(outcome.err, HasSubstr("was cut short"));
    EXPECT_THAT(outcome.out, Not(HasSubstr("never returned")));
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_GT(good_calls_in(bytes.substr(0, bytes.size() / 2 + 200)), half);
}

TEST_F(Damage, ALostChunkIsNamedAndTheRestIsRead) {
    const std::size_t size = bytes.find("\xC1"
                                        "CHK",
                                        second_chunk + 1) -
                             second_chunk;
    for (const char filler : {'\0', 'x'}) {
        EXPECT_GT(good_calls_in(std::string(bytes).replace(second_chunk, size, size, filler)),
                  whole.size() * 9 / 10);
        EXPECT_THAT(outcome.err, HasSubstr("missing"));
    }
}

TEST_F(Damage, NoChangedByteGivesAWrongCallAsRight) {
    for (std::size_t i = 0; i < 48; ++i) {
        std::string changed = bytes;
        changed[second_chunk + (i < 32 ? i : i * 97)] ^= 0x14;
        good_calls_in(changed);
        EXPECT_TRUE(i < 32 || outcome.exit_code == 1) << i;
        if (i % 4 != 0) continue;
        for (const char* verb : {"report", "export"})
            EXPECT_EQ(clshim({verb, story.scratch / "changed.clshim"}).exit_code,
                      outcome.exit_code);
    }
}

TEST_F(Damage, ANewerFormatIsRefusedByItsVersion) {
    EXPECT_EQ(good_calls_in(std::string(bytes).replace(8, 1, 1, '\7')), 0U);
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err, HasSubstr("trace format version 7"));
}

} // namespace
} // namespace clshim::test
