#include <gmock/gmock.h>

#include "tests/support/run.hpp"

namespace clshim::test {
namespace {

Outcome on_h200(const std::string& scenario, const std::string& schedule = "eager") {
    Outcome outcome = clshim({"mock", "--device", "nvidia-h200", "--schedule", schedule, "--",
                              program("device_memory"), scenario});
    EXPECT_EQ(outcome.exit_code, 0) << outcome;
    return outcome;
}

TEST(MockMemory, AHugeDeviceFillsUpOnASmallMachineAndGetsItsMemoryBack) {
    on_h200("fill_the_device", "eager");
    on_h200("fill_the_device", "late");
}

TEST(MockMemory, AToleratedBufferThatCannotFitFailsAtItsFirstUse) {
    EXPECT_THAT(on_h200("oversized_buffers").err,
                testing::HasSubstr("[buffer-size-over-max-alloc]"));
}

TEST(MockMemory, ToleratedTransfersStayInsideTheirBuffer) {
    EXPECT_THAT(on_h200("overhanging_transfers").err, testing::HasSubstr("[sub-buffer-bounds]"));
}

} // namespace
} // namespace clshim::test
