#include "tests/support/story.hpp"

namespace clshim::test {
namespace {

using testing::HasSubstr;

struct Timed {
    std::string name;
    Words launcher;
};
void PrintTo(const Timed& timed, std::ostream* stream) { *stream << timed.name; }

class Timing : public testing::TestWithParam<Timed> {
protected:
    void SetUp() override {
        if (GetParam().name.starts_with("nvidia") && access("/dev/nvidiactl", F_OK) != 0)
            GTEST_SKIP() << "needs an NVIDIA GPU";
    }
    const Words plain = GetParam().launcher;
    const Words timed = plain + Words{"--timing"};
};

TEST_P(Timing, KernelTimesAreThoseOfTheProgramsOwnProfiling) {
    const Story story({"profiled"}, timed);
    const Words own = lines(story.outcome.out);
    const auto commands = story.objects({"--commands"});
    ASSERT_EQ(commands.size(), 200U);
    for (std::size_t i = 0; i < commands.size(); ++i) {
        EXPECT_EQ(commands[i]["end_ns"].get<long>() - commands[i]["start_ns"].get<long>(),
                  std::stol(own.at(i)));
        EXPECT_EQ(commands[i]["kernel"], "k");
    }
}

TEST_P(Timing, CommandsLieBetweenTheirEnqueueAndTheWaitForThem) {
    const Story story({"loop", "300"}, timed);
    const auto calls = story.objects({"--calls", "clEnqueue*"});
    const auto commands = story.objects({"--commands"});
    ASSERT_EQ(commands.size(), 600U);
    for (std::size_t i = 0; i < commands.size(); ++i) {
        const Json& command = commands[i];
        const Json& blocking_read = calls.at(i | 1);
        EXPECT_EQ(command["command"], calls[i]["call"]);
        EXPECT_TRUE(std::ranges::is_sorted(std::array<long, 6>{
            calls[i]["start_ns"], command["queued_ns"], command["submitted_ns"],
            command["start_ns"], command["end_ns"],
            blocking_read["start_ns"].get<long>() + blocking_read["duration_ns"].get<long>()}))
            << calls[i] << command << blocking_read;
    }
}

TEST_P(Timing, NeitherTheProgramNorItsTraceCanTell) {
    const Story without({"inquisitive"}, plain);
    const Story with({"inquisitive"}, timed);
    EXPECT_THAT(without.outcome.out, HasSubstr("profiling -7"));
    EXPECT_EQ(with.outcome.out, without.outcome.out);
    const Words compared{"--stable", "--calls", "!clGetCommandQueueInfo"};
    EXPECT_EQ(with.show(compared), without.show(compared));
}

TEST_P(Timing, NothingWaitsAndFinishedCommandsAreStillRecorded) {
    const auto commands = Story({"impatient"}, timed).objects({"--commands"});
    EXPECT_EQ(where(commands, "command", "clEnqueueBarrierWithWaitList").size(), 1U);
    EXPECT_EQ(where(commands, "command", "clEnqueueMarkerWithWaitList").size(), 1U);
}

INSTANTIATE_TEST_SUITE_P(
    On, Timing,
    testing::Values(Timed{"mock", {"mock"}}, Timed{"late_mock", {"mock", "--schedule", "late"}},
                    Timed{"pocl", {"trace", "--check", "off"}},
                    Timed{"pocl_icd", {"trace", "--driver", "pocl", "--via", "icd"}},
                    Timed{"nvidia", {"trace", "--driver", "nvidia"}}),
    testing::PrintToStringParamName());

TEST(TimingAlone, TheLogHasTheTimes) {
    const Scratch scratch;
    const Words loop{"--timing", "--", program("story"), "loop", "3"};
    EXPECT_EQ(occurrences(clshim(Words{"trace"} + loop).err, "device queue#1 ran k (kernel#1)"),
              3U);
    clshim(Words{"trace", "--log", scratch / "log"} + loop);
    EXPECT_EQ(occurrences(contents(scratch / "log"), "device queue#1 ran k (kernel#1)"), 3U);
    EXPECT_THAT(clshim(Words{"trace", "--log", "off"} + loop).err, HasSubstr("nowhere to go"));
}

} // namespace
} // namespace clshim::test
