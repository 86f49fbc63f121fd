#include <gmock/gmock.h>

#include "tests/support/run.hpp"

namespace clshim::test {
namespace {

TEST(MockAgainstPocl, RandomValidCallsGiveTheSameResultsAndNoFinding) {
    for (int seed = 1; seed <= 4; ++seed) {
        const Words command{program("random_calls"), "sequence", std::to_string(seed)};
        const Outcome real = run(command);
        ASSERT_EQ(real.exit_code, 0) << real.err;
        for (const char* schedule : {"eager", "late"}) {
            const Outcome mocked = clshim(Words{"mock", "--schedule", schedule, "--"} + command);
            EXPECT_EQ(mocked.exit_code, 0) << mocked.err;
            EXPECT_THAT(mocked.err, testing::Not(testing::ContainsRegex("error:|warning:|note:")));
            EXPECT_EQ(mocked.out, real.out) << "seed " << seed << ", " << schedule;
        }
    }
}

} // namespace
} // namespace clshim::test
