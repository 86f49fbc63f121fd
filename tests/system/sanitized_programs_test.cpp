// Programs that are built with a sanitizer run under clshim, and hear nothing from the sanitizer.
#include <gtest/gtest.h>

#include "tests/support/trace.hpp"

namespace clshim::test {
namespace {

void expect_quiet_runs(const std::string& name) {
    for (const Words& launcher : {Words{"mock"}, Words{"mock", "--check", "deep", "--timing"},
                                  Words{"trace"}, Words{"trace", "--via", "icd"}}) {
        for (const auto& [scenario, flushes] :
             {std::pair{"many_threads", 64U * 20}, {"chained_callbacks", 100U}}) {
            const Scratch trace;
            const Outcome outcome = clshim(
                launcher + Words{"--strict", "-o", trace.path(), "--", program(name), scenario});
            EXPECT_EQ(outcome.exit_code, 0) << testing::PrintToString(launcher) << outcome;
            EXPECT_EQ(outcome.err, "");
            EXPECT_EQ(count_calls(trace.path(), "clFlush"), flushes);
        }
    }
}

TEST(SanitizedProgram, WithAddressSanitizer) { expect_quiet_runs("address_rough"); }
TEST(SanitizedProgram, WithThreadSanitizer) { expect_quiet_runs("thread_rough"); }

} // namespace
} // namespace clshim::test
