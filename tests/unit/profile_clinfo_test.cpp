#include <random>

#include "core/support/text.hpp"
#include "tests/unit/profile_helpers.hpp"

namespace clshim::profile {
namespace {

constexpr std::array h200_forms{"nvidia-h200.txt", "nvidia-h200.raw.txt", "nvidia-h200.json"};

Profile imported(const std::string& text) { return parse(text, "x").at(0); }

std::string with_spaces_collapsed(const std::string& text) {
    std::string collapsed;
    for (const auto line : split(text, "\n")) {
        for (const auto word : split(line)) collapsed.append(word) += ' ';
        collapsed += '\n';
    }
    return collapsed;
}

} // namespace

TEST(ClinfoImport, AllThreeFormsGiveTheSameDevice) {
    const Profile raw = imported(clinfo_sample("nvidia-h200.raw.txt"));
    EXPECT_EQ(DeviceInfo(raw).number(CL_DEVICE_GLOBAL_MEM_SIZE), 150109880320U);
    EXPECT_EQ(answer(raw, CL_DEVICE_MAX_WORK_ITEM_SIZES), "1024 1024 64");
    EXPECT_EQ(answer(raw, CL_DEVICE_OPENCL_C_VERSION), "OpenCL C 1.2 ");
    EXPECT_EQ(raw.kernel_work_group_multiple, 32U);
    EXPECT_THAT(raw.defaulted,
                testing::UnorderedElementsAre(CL_DEVICE_HALF_FP_CONFIG, CL_KERNEL_WORK_GROUP_SIZE,
                                              image_formats_key));
    EXPECT_THAT(raw.withheld, testing::Contains("cl_khr_semaphore"));
    for (const char* form : h200_forms) expect_same_answers(raw, imported(clinfo_sample(form)));
    expect_same_answers(imported(clinfo_sample("pocl.raw.txt")),
                        imported(clinfo_sample("pocl.txt")));
    EXPECT_EQ(answer(imported(clinfo_sample("pocl.json")), CL_DEVICE_PARTITION_PROPERTIES),
              "CL_DEVICE_PARTITION_EQUALLY CL_DEVICE_PARTITION_BY_COUNTS");
}

TEST(ClinfoImport, PastingChangesNothing) {
    for (const char* form : h200_forms) {
        SCOPED_TRACE(form);
        const std::string text = clinfo_sample(form) + "\n";
        const Profile clean = imported(text);
        for (const std::string& paste :
             {replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"),
              replaced(text, "1024", "\x1b[1;31m1024\x1b[m"),
              "me@box:~$ clinfo\n" + text + "me@box:~$ ",
              "Version: 4\nIt fails on this:\n```text\n" + text + "```\nName: me\n",
              "> " + replaced(text, "\n", "\n> "), replaced(text, "\n", "  \n\n"),
              replaced(text, "  ", "\xC2\xA0 "), with_spaces_collapsed(text)})
            expect_same_answers(clean, imported(paste));
    }
}

TEST(ClinfoImport, ACutOffEndNeverGivesAWrongNumber) {
    std::mt19937 random(1);
    for (const char* form : h200_forms) {
        const std::string text = clinfo_sample(form);
        const Profile whole = imported(text);
        const std::size_t start = text.find("NVIDIA H200") + 100;
        for (int round = 0; round < 60; ++round) {
            const std::size_t size = start + random() % (text.size() - start);
            const Profile cut = imported(text.substr(0, size));
            for (const auto& [query, bytes] : cut.device) {
                const api::Query& described = *api::find_query(query);
                const bool is_list = query == CL_DEVICE_EXTENSIONS ||
                                     described.type.meaning == api::Meaning::name_version;
                if (is_list || cut.defaulted.contains(query) ||
                    described.type.meaning == api::Meaning::version)
                    continue;
                EXPECT_EQ(answer(cut, query), answer(whole, query))
                    << described.name << " in " << size << " bytes of " << form;
            }
        }
    }
}

TEST(ClinfoImport, AFeatureSeenBeforeTheCutKeepsItsExtension) {
    const std::string text = clinfo_sample("nvidia-h200.txt");
    const Profile profile = imported(text.substr(0, text.find("  Global memory size")));
    EXPECT_TRUE(DeviceInfo(profile).has_extension("cl_khr_fp64"));
    EXPECT_EQ(answer(profile, CL_DEVICE_GLOBAL_MEM_SIZE), "128 MiB");
    EXPECT_TRUE(profile.defaulted.contains(CL_DEVICE_GLOBAL_MEM_SIZE));
}

TEST(ClinfoImport, EachDeviceGetsItsOwnPlatform) {
    const auto devices = parse(R"(Number of platforms   3
  Platform Name       Same
  Platform Vendor     First
  Platform Name       Same
  Platform Vendor     Second
  Platform Name       Other
  Platform Vendor     Third

  Platform Name       Same
Number of devices     0
  Platform Name       Same
Number of devices     2
a driver's own message
  Device Name         A
  Max compute units   <printDeviceInfo:9: get CL_DEVICE_MAX_COMPUTE_UNITS : error -30>
  Device Name         B
  Max compute units   7
  Platform Name       Other
Number of devices     1
  Device Name         C
NULL platform behavior
    Platform Name     Same
    Device Name       A
)",
                               "x");
    ASSERT_EQ(devices.size(), 3U);
    EXPECT_EQ(answer(devices[0], CL_PLATFORM_VENDOR), "Second");
    EXPECT_TRUE(devices[0].defaulted.contains(CL_DEVICE_MAX_COMPUTE_UNITS));
    EXPECT_EQ(answer(devices[1], CL_DEVICE_MAX_COMPUTE_UNITS), "7");
    EXPECT_EQ(answer(devices[2], CL_PLATFORM_VENDOR), "Third");
}

TEST(ClinfoImport, OlderWordingAndDriversQuirksAreRead) {
    const Profile profile = imported(R"(  Device Name                         Old
  Device Type                         Default, GPU
    Supported partition types         none, none, none
    Max work item size[0]             1024
    Max work item size[1]             512
    Max work item size[2]             256
  Max work group size                 256
  Preferred work group size multiple  16
  Global memory size                  1073741824 ( 1024MB)
  Global Memory cache line            128 bytes
  Image support                       Yes
    Max 2D image size                 16384x8192 pixels
  Queue properties
    Out-of-order execution            No
    Profiling                         Yes
    Required queue properties for command buffer
    Out-of-order execution            Yes
  Profiling timer resolution          0ns
)");
    EXPECT_EQ(answer(profile, CL_DEVICE_TYPE), "CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_GPU");
    EXPECT_EQ(answer(profile, CL_DEVICE_MAX_WORK_ITEM_SIZES), "1024 512 256");
    EXPECT_EQ(profile.kernel_work_group_multiple, 16U);
    EXPECT_EQ(answer(profile, CL_DEVICE_GLOBAL_MEM_SIZE), "1 GiB");
    EXPECT_EQ(answer(profile, CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE), "128");
    EXPECT_EQ(answer(profile, CL_DEVICE_IMAGE2D_MAX_HEIGHT), "8192");
    EXPECT_EQ(answer(profile, CL_DEVICE_QUEUE_ON_HOST_PROPERTIES), "CL_QUEUE_PROFILING_ENABLE");
}

TEST(ClinfoImport, AmdsOwnClinfoIsRead) {
    const auto devices = parse(R"(Number of platforms:     1
  Platform Profile:      FULL_PROFILE
  Platform Name:         AMD Accelerated Parallel Processing

  Platform Name:         AMD Accelerated Parallel Processing
Number of devices:       2
  Device Type:           CL_DEVICE_TYPE_GPU
  Vendor ID:             1002h
  Max clock frequency:   2000Mhz
  Local memory type:     Scratchpad
  Name:                  first
  Version:               OpenCL 2.0
  Device Type:           CL_DEVICE_TYPE_CPU
  Name:                  second
)",
                               "x");
    ASSERT_EQ(devices.size(), 2U);
    EXPECT_EQ(answer(devices[0], CL_DEVICE_VENDOR_ID), "0x1002");
    EXPECT_EQ(answer(devices[0], CL_DEVICE_LOCAL_MEM_TYPE), "CL_LOCAL");
    EXPECT_EQ(answer(devices[0], CL_DEVICE_MAX_PIPE_ARGS), "16");
    EXPECT_EQ(devices[0].compiler_target, "amdgcn-amd-amdhsa");
    EXPECT_EQ(answer(devices[1], CL_DEVICE_NAME), "second");
    EXPECT_EQ(devices[1].compiler_target, "");
}

TEST(ClinfoImport, DamageIsRefusedWithItsLineAndCause) {
    using testing::HasSubstr;
    const std::string plain = clinfo_sample("nvidia-h200.txt");
    EXPECT_THAT(refusal(replaced(plain, "37527470080", "375274700800")),
                testing::MatchesRegex("x:11[0-9]: CL_DEVICE_MAX_MEM_ALLOC_SIZE is .*, but "
                                      "CL_DEVICE_GLOBAL_MEM_SIZE is .*"));
    EXPECT_THAT(refusal("Device Name  A\nMax compute units  1x2\n"),
                HasSubstr("x:2: CL_DEVICE_MAX_COMPUTE_UNITS: '1x2' is not a whole number"));
    EXPECT_THAT(refusal("Device Name  A\nMax compute units  1\nMax compute units  2\n"),
                HasSubstr("x:3: CL_DEVICE_MAX_COMPUTE_UNITS is '2', but line 2 gives '1'"));
    EXPECT_THAT(refusal("$ clinfo --json\n" +
                        replaced(clinfo_sample("nvidia-h200.json"), ": 132,", ": 13 2,")),
                HasSubstr("x:2: the JSON is damaged"));
    EXPECT_THAT(refusal("Number of platforms   0\n"), HasSubstr("x:1: it ends without a device"));
    EXPECT_THAT(refusal(""), HasSubstr("without a device"));
}

} // namespace clshim::profile
