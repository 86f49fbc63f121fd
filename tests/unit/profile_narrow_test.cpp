#include <gmock/gmock.h>

#include "core/profile/device_info.hpp"
#include "core/profile/narrow.hpp"

namespace clshim::profile {
namespace {

using testing::Contains;

Profile generic_gpu_with(const std::string& lines) {
    return parse("clshim_profile = 1\nextends = generic-gpu\n" + lines, "driver.profile").at(0);
}

TEST(Narrowing, ADriverThatCanDoEverythingChangesNothing) {
    for (const char* name : {"generic-gpu", "nvidia-h200", "amd-rx7900xtx", "minimum-full-1.2"}) {
        const Profile profile = load(name).at(0);
        const Narrowed narrowed = narrow(profile, profile);
        EXPECT_EQ(narrowed.profile.device, profile.device) << name;
        EXPECT_THAT(narrowed.changed, testing::IsEmpty()) << name;
        EXPECT_THAT(narrowed.withheld, testing::IsEmpty()) << name;
    }
}

TEST(Narrowing, LimitsFallAndDescriptionsStay) {
    const Narrowed narrowed =
        narrow(load("nvidia-h200").at(0), generic_gpu_with("CL_DEVICE_MAX_WORK_GROUP_SIZE = 128"));
    const DeviceInfo device(narrowed.profile);
    EXPECT_EQ(device.number(CL_DEVICE_MAX_WORK_GROUP_SIZE), 128U);
    EXPECT_EQ(narrowed.profile.kernel_work_group_size, 128U);
    EXPECT_EQ(device.number(CL_DEVICE_MAX_COMPUTE_UNITS), 132U);
    EXPECT_TRUE(device.has_extension("cl_nv_device_attribute_query"));
    EXPECT_THAT(narrowed.changed, Contains("MAX_WORK_GROUP_SIZE 128"));
}

TEST(Narrowing, AFeatureGoesWithItsLimitsExtensionsAndFormats) {
    const Narrowed narrowed =
        narrow(load("nvidia-h200").at(0), generic_gpu_with("CL_DEVICE_IMAGE_SUPPORT = CL_FALSE\n"
                                                           "CL_DEVICE_EXTENSIONS -= cl_khr_fp64"));
    const DeviceInfo device(narrowed.profile);
    for (const cl_uint query : {CL_DEVICE_IMAGE_SUPPORT, CL_DEVICE_IMAGE2D_MAX_WIDTH,
                                CL_DEVICE_DOUBLE_FP_CONFIG, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE}) {
        EXPECT_EQ(device.number(query), 0U) << query;
    }
    for (const ImageFormats& list : narrowed.profile.image_formats)
        EXPECT_TRUE(list.formats.empty());
    EXPECT_THAT(narrowed.withheld,
                testing::IsSupersetOf({"cl_khr_fp64", "cl_khr_3d_image_writes", "IMAGE_SUPPORT"}));
}

TEST(Narrowing, OpenCl2NeedsAllOfItsFeatures) {
    const Narrowed narrowed =
        narrow(load("amd-rx7900xtx").at(0), generic_gpu_with("CL_DEVICE_PIPE_SUPPORT = CL_FALSE"));
    const DeviceInfo device(narrowed.profile);
    EXPECT_EQ(device.api_version(), version(1, 2));
    EXPECT_THAT(device.text(CL_DEVICE_OPENCL_C_VERSION), testing::StartsWith("OpenCL C 1.2"));
    EXPECT_FALSE(device.bytes(CL_DEVICE_SVM_CAPABILITIES));
    EXPECT_THAT(narrowed.withheld, Contains("OpenCL 2.0"));
}

} // namespace
} // namespace clshim::profile
