// Every release opens these files of format 1, so they are never made anew. The capture of that
// format is in results_test.cpp.
#include "tests/support/story.hpp"

namespace clshim::test {
namespace {

using testing::HasSubstr;

const std::string first_version = SOURCE_DIR "/tests/data/v1";

TEST(FirstVersionTrace, HasEveryCallWithItsFindingAndTheOneThatNeverReturned) {
    const auto calls = calls_in(first_version + "/trace");
    ASSERT_EQ(
        names_of(calls),
        (Words{"clGetPlatformIDs", "clGetDeviceIDs", "clCreateContext", "clCreateCommandQueue",
               "clCreateProgramWithSource", "clBuildProgram", "clCreateKernel", "clCreateBuffer",
               "clSetKernelArg", "clEnqueueNDRangeKernel", "clSetEventCallback", "event_notify",
               "clReleaseEvent", "clEnqueueReadBuffer", "clFinish", "clReleaseKernel",
               "clSetMemObjectDestructorCallback", "clReleaseMemObject", "mem_destructor"}));
    const auto only = [&](const char* name) { return calls_named(calls, name).at(0); };
    EXPECT_EQ(only("clBuildProgram")["args"]["options"], "-DONE=1");
    EXPECT_EQ(only("clCreateBuffer")["result"], "buffer#1");
    EXPECT_EQ(only("event_notify")["args"]["event_command_status"], "CL_COMPLETE");
    EXPECT_TRUE(only("clReleaseMemObject")["status"].is_null());

    Json mistake = only("clEnqueueReadBuffer");
    EXPECT_EQ(mistake["status"], "CL_INVALID_VALUE");
    EXPECT_EQ(mistake["duration_ns"], 3'672'688);
    EXPECT_EQ(mistake["findings"][0]["rule"], "buffer-region-bounds");
    EXPECT_EQ(mistake["findings"][0]["line"], 29);
}

TEST(FirstVersionTrace, HasTheDevicesTimes) {
    EXPECT_THAT(clshim({"show", first_version + "/trace"}).out,
                HasSubstr("device queue#1 ran twice (kernel#1) in 60ns"));
}

TEST(FirstVersionProfile, OpensWithWhatItExtends) {
    const Outcome shown = clshim({"devices", "show", first_version + "/profile/edited.profile"});
    EXPECT_EQ(shown.err, "");
    EXPECT_THAT(lines(shown.out),
                testing::IsSupersetOf(
                    Words{"CL_PLATFORM_NAME = NVIDIA CUDA", "compiler_target = nvptx64-nvidia-nvcl",
                          "CL_DEVICE_NAME = Small GPU", "CL_DEVICE_GLOBAL_MEM_SIZE = 2 GiB",
                          "CL_DEVICE_MAX_COMPUTE_UNITS = 16", "CL_DEVICE_DOUBLE_FP_CONFIG = 0",
                          "CL_DEVICE_LUID_KHR = 6d69637300000000"}));
    EXPECT_THAT(shown.out, HasSubstr("CL_UNORM_INT8"));
    EXPECT_THAT(shown.out, testing::Not(HasSubstr("CL_HALF_FLOAT")));
}

} // namespace
} // namespace clshim::test
