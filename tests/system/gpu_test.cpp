#include <gmock/gmock.h>

#include "tests/support/trace.hpp"

namespace clshim::test {
namespace {

TEST(NvidiaGpu, TheReductionAndTheSortAreCorrectAndTraced) {
    if (access("/dev/nvidiactl", F_OK) != 0) GTEST_SKIP() << "needs an NVIDIA GPU";
    for (const char* via : {"preload", "icd"}) {
        for (const auto& [name, launches] : {std::pair{"reduction", 3U}, {"radix_sort", 24U}}) {
            const Scratch trace;
            const Outcome outcome = clshim({"trace", "--strict", "--driver", "nvidia", "--via", via,
                                            "-o", trace.path(), "--", program(name)});
            EXPECT_EQ(outcome.exit_code, 0) << outcome;
            EXPECT_THAT(outcome.out, testing::MatchesRegex("NVIDIA.*is correct\n"));
            EXPECT_EQ(count_calls(trace.path(), "clEnqueueNDRangeKernel"), launches);
        }
    }
}

} // namespace
} // namespace clshim::test
