#include "core/profile/built_in.hpp"
#include "tests/unit/profile_helpers.hpp"

namespace clshim::profile {

TEST(BuiltInProfile, TheDefaultIsAnOpenCl3Gpu) {
    const Profile profile = load(std::string(default_profile)).at(0);
    const DeviceInfo device(profile);
    EXPECT_EQ(device.number(CL_DEVICE_TYPE), CL_DEVICE_TYPE_GPU);
    EXPECT_EQ(device.api_version(), version(3, 0));
    EXPECT_EQ(device.number(CL_DEVICE_GLOBAL_MEM_SIZE), 8ULL << 30);
    EXPECT_TRUE(device.has_extension("cl_khr_subgroups"));
}

TEST(BuiltInProfile, OurOwnDevicesNeedNoDefaultAndLoseNothing) {
    for (const char* name :
         {"generic-gpu", "generic-cpu", "minimum-full-1.2", "minimum-embedded-1.2"}) {
        const Profile profile = load(name).at(0);
        EXPECT_THAT(profile.defaulted, testing::IsEmpty()) << name;
        EXPECT_THAT(profile.withheld, testing::IsEmpty()) << name;
    }
}

TEST(BuiltInProfile, EachNamesItsSourceAndSuitsALoader) {
    for (const BuiltIn& built_in : built_ins()) {
        SCOPED_TRACE(built_in.name);
        const Profile profile = load(std::string(built_in.name)).at(0);
        EXPECT_EQ(profile.name, built_in.name);
        EXPECT_NE(built_in.text.find("\nsource = "), std::string_view::npos);
        EXPECT_THAT(answer(profile, CL_PLATFORM_EXTENSIONS), testing::HasSubstr("cl_khr_icd"));
        EXPECT_NE(answer(profile, CL_PLATFORM_ICD_SUFFIX_KHR), "");
    }
}

TEST(BuiltInProfile, EachSurvivesBeingWrittenAndReadBack) {
    for (const BuiltIn& built_in : built_ins()) {
        SCOPED_TRACE(built_in.name);
        const Profile profile = load(std::string(built_in.name)).at(0);
        const Profile copy = parse(file_text(profile), "copy").at(0);
        expect_same_answers(profile, copy);
        EXPECT_EQ(file_text(profile), file_text(copy));
    }
}

TEST(BuiltInProfile, TheH200AgreesWithItsClinfoOutput) {
    const Profile profile = load("nvidia-h200").at(0);
    expect_same_answers(profile, parse(clinfo_sample("nvidia-h200.raw.txt"), "x").at(0));
    EXPECT_EQ(profile.kernel_work_group_size, 256U);
    EXPECT_EQ(profile.compiler_target, "nvptx64-nvidia-nvcl");
    EXPECT_TRUE(profile.tolerated_rules.contains("sub-buffer-misaligned"));
}

TEST(BuiltInProfile, AnOlderDeviceHasNoAnswerToNewerQueries) {
    const Profile profile = load("minimum-full-1.2").at(0);
    EXPECT_EQ(answer(profile, CL_DEVICE_PRINTF_BUFFER_SIZE), "1 MiB");
    EXPECT_EQ(answer(profile, CL_DEVICE_SVM_CAPABILITIES), "(none)");
    EXPECT_EQ(answer(profile, CL_DEVICE_NUMERIC_VERSION), "(none)");
}

TEST(BuiltInProfile, AMisspeltNameGetsTheNearestOne) {
    EXPECT_THAT(refusal_of([] { load("nvidia-h20"); }),
                testing::HasSubstr("did you mean nvidia-h200?"));
    EXPECT_THAT(refusal_of([] { load("voodoo"); }), testing::HasSubstr("generic-cpu, generic-gpu"));
}

} // namespace clshim::profile
