#include <gmock/gmock.h>

#include "tests/support/run.hpp"

namespace clshim::test {

TEST(DevicesVerb, ListsTheBuiltInDevices) {
    const Outcome listed = clshim({"devices"});
    EXPECT_THAT(listed.out, testing::ContainsRegex("nvidia-h200 +GPU +3.0 +140 GiB +NVIDIA H200"));
    EXPECT_EQ(clshim({"devices", "list"}).out, listed.out);
}

TEST(DevicesVerb, ShowMarksDefaultsAndNamesWhatIsWithheld) {
    const Outcome shown =
        clshim({"devices", "show", SOURCE_DIR "/tests/data/clinfo/nvidia-h200.txt"});
    EXPECT_THAT(shown.out, testing::HasSubstr("\nCL_DEVICE_MAX_COMPUTE_UNITS = 132\n"));
    EXPECT_THAT(shown.out, testing::HasSubstr("\n# default: CL_KERNEL_WORK_GROUP_SIZE = 1024\n"));
    EXPECT_THAT(shown.out, testing::HasSubstr("\nwithheld = cl_khr_external_memory "));
}

TEST(DevicesVerb, ACaptureIsAProfile) {
    const Scratch scratch;
    const Outcome captured =
        clshim({"devices", "capture", "--driver", "pocl", "-o", scratch / "p"});
    ASSERT_EQ(captured.exit_code, 0) << captured;
    const Outcome shown = clshim({"devices", "show", scratch / "p"});
    EXPECT_THAT(shown.out, testing::HasSubstr("CL_PLATFORM_NAME = Portable Computing Language"));
    EXPECT_THAT(shown.out, testing::HasSubstr("\nimage_formats = "));
}

TEST(DevicesVerb, CaptureAsksWhichDeviceOfSeveral) {
    const Words capture{"devices", "capture", "--driver", "pocl"};
    const Words two_devices{"POCL_DEVICES=basic pthread"};
    const Outcome refused = clshim(capture, two_devices);
    EXPECT_EQ(refused.exit_code, 2);
    EXPECT_THAT(refused.err, testing::HasSubstr("there are several devices (#0 "));
    EXPECT_THAT(clshim(capture + Words{"1"}, two_devices).out,
                testing::HasSubstr("CL_DEVICE_NAME = "));
}

TEST(DevicesVerb, ABadProfileIsRefusedWithItsFileAndLine) {
    const Scratch scratch;
    const std::string path =
        scratch.write("p", "clshim_profile = 1\nCL_DEVICE_ADDRESS_BITS = 48\n");
    const Outcome refused = clshim({"devices", "show", path});
    EXPECT_EQ(refused.exit_code, 2);
    EXPECT_THAT(refused.err, testing::HasSubstr(path + ":2: CL_DEVICE_ADDRESS_BITS is 48"));
}

TEST(DevicesVerb, AMisspeltToleratedRuleIsRefused) {
    const Scratch scratch;
    const std::string file = scratch.write(
        "typo.profile",
        "clshim_profile = 1\nextends = generic-gpu\ntolerated_rules = fill-aligment\n");
    for (const Outcome& outcome :
         {clshim({"mock", "--device", file, "--", "true"}), clshim({"devices", "show", file}),
          run({program("demo")}, {"OCL_ICD_VENDORS=" + vendors, "CLSHIM_DEVICE=" + file})}) {
        EXPECT_EQ(outcome.exit_code, 2);
        EXPECT_THAT(outcome.err, testing::HasSubstr("did you mean fill-alignment?"));
    }
}

} // namespace clshim::test
