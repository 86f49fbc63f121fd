#include <random>

#include "tests/support/run.hpp"
#include "tests/unit/profile_helpers.hpp"

namespace clshim::profile {
namespace {

using testing::HasSubstr;
using testing::Not;

// The lines are numbered from 3.
std::string extending(const std::string& lines, const std::string& base = "generic-gpu") {
    return "clshim_profile = 1\nextends = " + base + "\n" + lines + "\n";
}

Profile changed(const std::string& lines, const std::string& base = "generic-gpu") {
    return parse(extending(lines, base), "x").at(0);
}

} // namespace

// Files of format 1 are out there for good, so this text is never to be changed.
TEST(ProfileFile, FormatOneKeepsItsMeaning) {
    const Profile profile = parse(R"(# A comment
clshim_profile = 1
name = small
source = by hand
compiler_target = spir64
tolerated_rules = fill-alignment, sub-buffer-bounds
CL_DEVICE_NAME = " Card #2\x21"  # Quotes keep spaces.
CL_DEVICE_VERSION = OpenCL 3.0 test
CL_DEVICE_TYPE = CL_DEVICE_TYPE_ACCELERATOR
CL_DEVICE_VENDOR_ID=0x1F
CL_DEVICE_GLOBAL_MEM_SIZE = 3 GiB # Units are binary.
CL_DEVICE_MAX_WORK_GROUP_SIZE = 64
CL_DEVICE_MAX_WORK_ITEM_SIZES = 64, 32, 2
CL_DEVICE_IMAGE_SUPPORT = yes
CL_DEVICE_SINGLE_FP_CONFIG = CL_FP_FMA |
    CL_FP_INF_NAN
CL_DEVICE_OPENCL_C_ALL_VERSIONS = OpenCL C:1.2 OpenCL C:3.0.0
CL_KERNEL_WORK_GROUP_SIZE = 32
image_formats = CL_R CL_RG CL_FLOAT
image_formats -= CL_MEM_OBJECT_IMAGE3D CL_MEM_WRITE_ONLY CL_RG
)",
                                  "x")
                                .at(0);
    EXPECT_EQ(profile.name, "small");
    EXPECT_EQ(profile.source, "by hand");
    EXPECT_EQ(profile.compiler_target, "spir64");
    EXPECT_THAT(profile.tolerated_rules,
                testing::ElementsAre("fill-alignment", "sub-buffer-bounds"));
    const DeviceInfo device(profile);
    EXPECT_EQ(device.text(CL_DEVICE_NAME), " Card #2!");
    EXPECT_EQ(device.number(CL_DEVICE_TYPE), CL_DEVICE_TYPE_ACCELERATOR);
    EXPECT_EQ(device.number(CL_DEVICE_VENDOR_ID), 31U);
    EXPECT_EQ(device.number(CL_DEVICE_GLOBAL_MEM_SIZE), 3ULL << 30);
    EXPECT_EQ(device.max_work_item_size(1), 32U);
    EXPECT_EQ(device.number(CL_DEVICE_SINGLE_FP_CONFIG), CL_FP_FMA | CL_FP_INF_NAN);
    EXPECT_EQ(device.named_versions(CL_DEVICE_OPENCL_C_ALL_VERSIONS).at(0).version, version(1, 2));
    EXPECT_EQ(profile.kernel_work_group_size, 32U);
    EXPECT_TRUE(has_format(profile, CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY, {CL_RG, CL_FLOAT}));
    EXPECT_FALSE(has_format(profile, CL_MEM_OBJECT_IMAGE3D, CL_MEM_WRITE_ONLY, {CL_RG, CL_FLOAT}));
}

TEST(ProfileFile, WhatIsMissingGetsAMarkedDefault) {
    const Profile profile =
        parse("clshim_profile = 1\nCL_DEVICE_GLOBAL_MEM_SIZE = 2 GiB\n", "x").at(0);
    EXPECT_EQ(answer(profile, CL_DEVICE_IMAGE_SUPPORT), "CL_FALSE");
    EXPECT_THAT(file_text(profile), HasSubstr("\nCL_DEVICE_GLOBAL_MEM_SIZE = 2 GiB\n"));
    EXPECT_THAT(file_text(profile), HasSubstr("# default: CL_DEVICE_MAX_MEM_ALLOC_SIZE = 512 MiB"));
}

TEST(ProfileFile, InheritedLimitsFollowALoweredBound) {
    const Profile profile =
        changed("CL_DEVICE_GLOBAL_MEM_SIZE = 64 MiB\nCL_DEVICE_MAX_WORK_GROUP_SIZE = 16");
    EXPECT_EQ(answer(profile, CL_DEVICE_MAX_MEM_ALLOC_SIZE), "64 MiB");
    EXPECT_EQ(profile.kernel_work_group_size, 16U);
    EXPECT_EQ(profile.kernel_work_group_multiple, 16U);
    EXPECT_EQ(answer(profile, CL_DEVICE_LOCAL_MEM_SIZE), "64 KiB");
}

TEST(ProfileFile, RemovingAnExtensionRemovesItsFeature) {
    const Profile profile = changed("CL_DEVICE_EXTENSIONS -= cl_khr_fp64");
    EXPECT_EQ(answer(profile, CL_DEVICE_DOUBLE_FP_CONFIG), "0");
    EXPECT_EQ(answer(profile, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE), "0");
    EXPECT_THAT(file_text(profile), Not(HasSubstr("fp64")));
    EXPECT_THAT(answer(profile, CL_DEVICE_EXTENSIONS_WITH_VERSION), Not(HasSubstr("fp64")));
    EXPECT_THAT(answer(profile, CL_DEVICE_EXTENSIONS_WITH_VERSION), HasSubstr("fp16"));
}

TEST(ProfileFile, SwitchingImagesOffRemovesAllThatNeedsThem) {
    const Profile profile = changed("CL_DEVICE_IMAGE_SUPPORT = CL_FALSE");
    EXPECT_EQ(answer(profile, CL_DEVICE_IMAGE2D_MAX_WIDTH), "0");
    EXPECT_EQ(answer(profile, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS), "0");
    EXPECT_THAT(answer(profile, CL_DEVICE_EXTENSIONS), Not(HasSubstr("image")));
    EXPECT_THAT(answer(profile, CL_DEVICE_OPENCL_C_FEATURES), Not(HasSubstr("image")));
    EXPECT_THAT(answer(profile, CL_DEVICE_OPENCL_C_ALL_VERSIONS), Not(HasSubstr("C:2.0")));
    EXPECT_FALSE(has_format(profile, CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, {CL_RGBA, CL_FLOAT}));
}

TEST(ProfileFile, RemovingNoImageFormatRemovesNone) {
    EXPECT_EQ(file_text(changed("image_formats -= # CL_BGRA")), file_text(changed("")));
}

TEST(ProfileFile, AddingAnExtensionBringsItsMinimums) {
    const Profile profile = changed("CL_DEVICE_EXTENSIONS += cl_khr_fp64", "minimum-full-1.2");
    EXPECT_THAT(answer(profile, CL_DEVICE_DOUBLE_FP_CONFIG), HasSubstr("CL_FP_FMA"));
    EXPECT_EQ(answer(profile, CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE), "1");
}

TEST(ProfileFile, ExtensionsMayBeSeparatedByCommas) {
    const Profile profile = changed("CL_DEVICE_EXTENSIONS = cl_khr_fp16,\tcl_khr_fp64,");
    EXPECT_EQ(answer(profile, CL_DEVICE_EXTENSIONS), "cl_khr_fp16 cl_khr_fp64");
}

TEST(ProfileFile, AnOlderVersionDropsNewerQueries) {
    const Profile profile = changed("CL_DEVICE_VERSION = OpenCL 1.2 old");
    EXPECT_EQ(answer(profile, CL_DEVICE_SVM_CAPABILITIES), "(none)");
    EXPECT_EQ(answer(profile, CL_DEVICE_NUMERIC_VERSION), "1.2.0");
    EXPECT_EQ(answer(profile, CL_DEVICE_OPENCL_C_VERSION), "OpenCL C 1.2 ");
}

TEST(ProfileFile, WhatTheStubDeviceLacksIsWithheld) {
    const Profile profile = changed("CL_DEVICE_EXTENSIONS += cl_khr_gl_sharing cl_amd_popcnt\n"
                                    "CL_DEVICE_IL_VERSION = SPIR-V_1.2\n"
                                    "CL_DEVICE_BUILT_IN_KERNELS = blur;sharpen\n"
                                    "CL_PLATFORM_EXTENSIONS =");
    EXPECT_THAT(profile.withheld,
                testing::ElementsAre("SPIR-V", "built-in-kernels", "cl_khr_gl_sharing"));
    EXPECT_THAT(answer(profile, CL_DEVICE_EXTENSIONS_WITH_VERSION),
                testing::AllOf(HasSubstr("cl_amd_popcnt"), Not(HasSubstr("gl_sharing"))));
    EXPECT_EQ(answer(profile, CL_DEVICE_IL_VERSION), "");
    EXPECT_EQ(answer(profile, CL_DEVICE_BUILT_IN_KERNELS), "");
    EXPECT_EQ(answer(profile, CL_PLATFORM_EXTENSIONS), "cl_khr_icd");
}

TEST(ProfileFile, DamageIsRefusedWithItsLineAndCause) {
    const std::pair<const char*, const char*> cases[] = {
        {"CL_DEVICE_LOCAL_MEM_SIZE 4096", "expected KEY = VALUE"},
        {"CL_DEVICE_LOCAL_MEM_SIZ = 4096", "did you mean CL_DEVICE_LOCAL_MEM_SIZE?"},
        {"CL_DEVICE_LOCAL_MEM_SIZE = 4 KB", "'4 KB' is not a whole number"},
        {"CL_DEVICE_LOCAL_MEM_SIZE = -1", "'-1' is not a whole number"},
        {"CL_DEVICE_LOCAL_MEM_SIZE =", "the value is missing"},
        {"CL_DEVICE_LOCAL_MEM_SIZE = 99999999999 TiB", "does not fit in 64 bits"},
        {"CL_DEVICE_LOCAL_MEM_SIZE += 1", "it is not a list"},
        {"CL_DEVICE_MAX_SAMPLERS = 4294967296", "does not fit in 32 bits"},
        {"CL_DEVICE_TYPE = CL_DEVICE_TYPE_GUP", "did you mean CL_DEVICE_TYPE_"},
        {"CL_DEVICE_AVAILABLE = maybe", "neither CL_TRUE nor CL_FALSE"},
        {"CL_DEVICE_NAME = \"open", "closing quote"},
        {"CL_DEVICE_EXTENSIONS -= cl_khr_fp46", "no 'cl_khr_fp46' to remove"},
        {"image_formats += CL_RGBA", "a channel type"},
        {"compiler_target = -load x", "not a Clang target"},
        {"extends = generic-cpu", "line 2 sets it already"},
        {"CL_DEVICE_MAX_MEM_ALLOC_SIZE = 9 GiB", "but CL_DEVICE_GLOBAL_MEM_SIZE is 8 GiB"},
        {"CL_DEVICE_MAX_WORK_ITEM_SIZES = 8 8", "CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS is 3"},
        {"CL_DEVICE_MAX_COMPUTE_UNITS = 0", "must be at least 1"},
        {"CL_KERNEL_WORK_GROUP_SIZE = 2048", "CL_DEVICE_MAX_WORK_GROUP_SIZE is 1024"},
        {"CL_DEVICE_NUMERIC_VERSION = 2.1", "CL_DEVICE_VERSION is 'OpenCL 3.0 clshim'"},
        {"CL_DEVICE_VERSION = 3.0", "start like 'OpenCL 3.0'"},
        {"CL_DEVICE_IMAGE2D_MAX_WIDTH = 0", "CL_DEVICE_IMAGE_SUPPORT is CL_TRUE"},
        {"CL_DEVICE_MEM_BASE_ADDR_ALIGN = 100", "power of two"},
    };
    for (const auto& [line, cause] : cases) {
        EXPECT_THAT(refusal(extending(line)),
                    testing::AllOf(testing::StartsWith("x:3: "), HasSubstr(cause)));
    }
    EXPECT_THAT(refusal("clshim_profile = 2\n"), HasSubstr("x:1: this release of clshim reads"));
    EXPECT_THAT(refusal("\nCL_DEVICE_NAME = a\n"), HasSubstr("x:2: a profile file starts with"));
    EXPECT_THAT(refusal(std::string("c\0l\0", 4)), HasSubstr("UTF-16"));
}

TEST(ProfileFile, AnyDeviceNameSurvivesBeingWritten) {
    constexpr std::string_view alphabet = "a \t\n\r\"\\x41#=+-\x1b\xc3\xa9\xff";
    std::mt19937 random(1);
    Profile profile = load("minimum-full-1.2").at(0);
    for (int round = 0; round < 100; ++round) {
        std::string name(random() % (round % 2 == 0 ? 6 : 150), ' ');
        for (char& c : name) c = alphabet[random() % alphabet.size()];
        profile.device[CL_DEVICE_NAME] = name + '\0';
        EXPECT_EQ(answer(parse(file_text(profile), "x").at(0), CL_DEVICE_NAME), name);
    }
}

TEST(ProfileFile, AFileExtendsOneBesideIt) {
    const test::Scratch scratch;
    scratch.write("report.txt", clinfo_sample("nvidia-h200.txt"));
    const auto path = scratch.write(
        "half.profile",
        "\xEF\xBB\xBF" +
            replaced(extending("CL_DEVICE_MAX_COMPUTE_UNITS = 66", "report.txt"), "\n", "\r\n"));
    const Profile profile = load(path).at(0);
    EXPECT_EQ(profile.name, "half");
    EXPECT_EQ(answer(profile, CL_DEVICE_MAX_COMPUTE_UNITS), "66");
    EXPECT_EQ(answer(profile, CL_DEVICE_NAME), "NVIDIA H200");
}

TEST(ProfileFile, ACircleOfFilesIsRefused) {
    const test::Scratch scratch;
    scratch.write("b", extending("", "a"));
    const auto path = scratch.write("a", extending("", "b"));
    EXPECT_THAT(refusal_of([&] { load(path); }), HasSubstr("extends itself"));
}

TEST(ProfileFile, OneDeviceOfSeveralIsPickedByPositionOrName) {
    const test::Scratch scratch;
    const auto path =
        scratch.write("two", clinfo_sample("pocl.txt") + clinfo_sample("nvidia-h200.txt"));
    EXPECT_EQ(load(path).size(), 2U);
    EXPECT_EQ(answer(load(path + "#1").at(0), CL_DEVICE_NAME), "NVIDIA H200");
    EXPECT_EQ(answer(load(path + "#h200").at(0), CL_DEVICE_NAME), "NVIDIA H200");
    EXPECT_THAT(refusal_of([&] { load(path + "#2"); }), HasSubstr("#1 NVIDIA H200"));
    EXPECT_THAT(refusal(extending("", path)), HasSubstr("pick one"));
}

} // namespace clshim::profile
