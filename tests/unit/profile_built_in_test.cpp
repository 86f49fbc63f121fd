#include <gtest/gtest.h>

#include "core/profile/device_info.hpp"

namespace clshim::profile {

TEST(BuiltInProfile, TheDefaultIsAnOpenCl3Gpu) {
    const Profile profile = load(std::string(default_profile)).at(0);
    const DeviceInfo device(profile);
    EXPECT_EQ(device.number(CL_DEVICE_TYPE), CL_DEVICE_TYPE_GPU);
    EXPECT_EQ(device.api_version(), version(3, 0));
    EXPECT_EQ(device.number(CL_DEVICE_GLOBAL_MEM_SIZE), 8ULL << 30);
    EXPECT_TRUE(device.has_extension("cl_khr_subgroups"));
}

} // namespace clshim::profile
