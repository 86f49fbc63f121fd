#include "tests/api/fixture.hpp"

namespace clshim::test {
namespace {

TEST(Platform, EnumerationNeedsSomewhereToAnswer) {
    setenv("CLSHIM_DEVICE", "generic-gpu", 0);
    setenv("CLSHIM_LOG", "off", 0);
    cl_uint count = 0;
    EXPECT_EQ(clGetPlatformIDs(0, nullptr, nullptr), CL_INVALID_VALUE);
    EXPECT_EQ(clGetPlatformIDs(0, nullptr, &count), CL_SUCCESS);
    EXPECT_EQ(count, 1U);
}

} // namespace
} // namespace clshim::test
