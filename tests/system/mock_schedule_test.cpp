#include <gtest/gtest.h>

#include "tests/support/run.hpp"

namespace clshim::test {
namespace {

// What the scenario saw: x if its read had happened, and otherwise -.
std::string seen_under(const std::string& schedule, const std::string& scenario) {
    const Outcome outcome =
        clshim({"mock", "--schedule", schedule, "--", program("scheduling"), scenario});
    EXPECT_EQ(outcome.exit_code, 0) << outcome;
    return outcome.out;
}

TEST(MockSchedule, LateGivesStaleDataToAProgramThatDoesNotWait) {
    for (const char* scenario : {"stale_without_a_wait", "stale_after_the_wrong_event",
                                 "stale_after_the_wrong_queue", "stale_after_one_look"}) {
        EXPECT_EQ(seen_under("eager", scenario), "x\n") << scenario;
        EXPECT_EQ(seen_under("late", scenario), "-\n") << scenario;
    }
}

TEST(MockSchedule, EveryCorrectWayOfWaitingEnds) {
    for (const char* scenario :
         {"poll_status", "callback_then_flush", "callback_after_an_implicit_flush", "release_queue",
          "across_queues", "user_event_from_a_callback", "endless_callbacks", "many_threads",
          "long_chain"}) {
        EXPECT_EQ(seen_under("eager", scenario), "x\n") << scenario;
        EXPECT_EQ(seen_under("late", scenario), "x\n") << scenario;
    }
}

} // namespace
} // namespace clshim::test
