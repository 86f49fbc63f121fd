// The habits of real OpenCL code work on the mock.
#include <gmock/gmock.h>

#include "tests/support/run.hpp"

namespace clshim::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class MockHabits : public testing::Test {
protected:
    // What the scenario prints with these devices.
    static std::string output(const Words& scenario, const Words& devices = {}) {
        Words options{"mock"};
        for (const std::string& device : devices) options = options + Words{"--device", device};
        const Outcome outcome = clshim(options + Words{"--", program("habits")} + scenario);
        EXPECT_EQ(outcome.exit_code, 0) << outcome;
        return outcome.out;
    }
    std::string variant(const std::string& name, const std::string& more = "") const {
        return scratch.write(name, "clshim_profile = 1\nextends = generic-gpu\nCL_DEVICE_NAME = " +
                                       name + '\n' + more);
    }

    Scratch scratch;
};

TEST_F(MockHabits, TakeTheNvidiaPlatform) {
    EXPECT_THAT(output({"nvidia_platform"}, {"generic-gpu", "nvidia-h200"}),
                StartsWith("NVIDIA H200"));
}

TEST_F(MockHabits, TakeTheSecondGpu) {
    EXPECT_EQ(output({"second_gpu"}, {"generic-cpu", variant("first"), variant("second")}),
              "second\n");
}

TEST_F(MockHabits, ChooseBetweenCpuAndGpu) {
    EXPECT_THAT(output({"cpu_when_debugging", "debug"}, {"generic-gpu", "generic-cpu"}),
                HasSubstr("CPU"));
    EXPECT_THAT(output({"cpu_when_debugging"}, {"generic-cpu", "generic-gpu"}), HasSubstr("GPU"));
    EXPECT_THAT(output({"gpu_or_else_cpu"}, {"generic-cpu"}), HasSubstr("CPU"));
}

TEST_F(MockHabits, MatchAPrefixAndSkipDevicesWithoutImages) {
    const Words devices{variant("Other"),
                        variant("Radeon A", "CL_DEVICE_IMAGE_SUPPORT = CL_FALSE\n"),
                        variant("Radeon B")};
    EXPECT_EQ(output({"named_with_images", "Radeon"}, devices), "Radeon B\n");
}

TEST_F(MockHabits, CreateAContextPerPlatform) {
    EXPECT_THAT(lines(output({"gpu_context_per_platform"},
                             {"generic-cpu", "nvidia-h200", "arm-mali-g610"})),
                testing::UnorderedElementsAre(HasSubstr("H200"), HasSubstr("Mali")));
}

TEST_F(MockHabits, CreateAContextWithNoPropertiesAndAnErrorCallback) {
    EXPECT_EQ(output({"error_callback"}), "clshim generic GPU\n");
}

TEST_F(MockHabits, SpinUntilBuiltAndFetchTheLog) {
    EXPECT_EQ(output({"spin_until_built", "kernel void k(void) {}"}), "0 ");
    EXPECT_THAT(output({"spin_until_built", "kernel void k(void) {\n oops; }"}),
                testing::AllOf(StartsWith("-2 "), HasSubstr(":2:"), HasSubstr("oops")));
}

TEST_F(MockHabits, SaveABinaryAndLaunchItWithAStructAndLocalMemory) {
    const std::string file = scratch / "kernel.bin";
    EXPECT_EQ(output({"save_binary", file}), "groups of 1024\n");
    EXPECT_EQ(output({"load_binary", file}), "groups of 1024\n");
    EXPECT_EQ(output({"load_binary", file}, {"nvidia-h200"}), "invalid\n");
}

TEST_F(MockHabits, TimeAnImageKernelOutOfOrder) {
    EXPECT_EQ(output({"timed_image_filter"}), "took time\n");
}

TEST_F(MockHabits, AskForIntelsSubGroupSize) {
    const std::string plain = "kernel void k(void) {}";
    const std::string narrow = "__attribute__((intel_reqd_sub_group_size(8))) " + plain;
    EXPECT_EQ(output({"sub_group_sizes", plain}, {"intel-iris-xe"}), "32 0 ");
    EXPECT_EQ(output({"sub_group_sizes", narrow}, {"intel-iris-xe"}), "8 8 ");
}

TEST_F(MockHabits, ProbeForSharingAndCarryOn) {
    for (const char* device : {"intel-iris-xe", "nvidia-h200"})
        EXPECT_EQ(output({"probe_for_sharing"}, {device}), "no sharing\n");
}

TEST_F(MockHabits, UseTheNullBufferOfAFailedUpload) {
    EXPECT_EQ(output({"careless_upload"}), "-38\n");
}

TEST_F(MockHabits, LeakEveryEventAndReadWhatNothingWrote) {
    EXPECT_EQ(output({"leak_events_and_read_nothing"}), "0\n");
}

TEST_F(MockHabits, CheckAReductionAndASortOnTheHost) {
    for (const char* example : {"reduction", "radix_sort"})
        EXPECT_THAT(clshim({"mock", "--", program(example)}).out, HasSubstr("is wrong\n"));
}

} // namespace
} // namespace clshim::test
