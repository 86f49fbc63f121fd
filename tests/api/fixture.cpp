#include "tests/api/fixture.hpp"

#include <gmock/gmock.h>

#include "tests/support/run.hpp"

namespace clshim::test {
namespace {

std::size_t count_reports(const std::string& text) {
    return occurrences(text, "clshim: error: ") + occurrences(text, "clshim: warning: ");
}

} // namespace

void MockTest::SetUp() {
    setenv("CLSHIM_DEVICE", "generic-gpu", 0);
    setenv("CLSHIM_LOG", "off", 0);
    setenv("XDG_CACHE_HOME", BINARY_DIR "/cache", 1);
    testing::internal::CaptureStderr();
    ASSERT_EQ(clGetPlatformIDs(1, &platform, nullptr), CL_SUCCESS);
    ASSERT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr), CL_SUCCESS);
    context = own(clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status));
    ASSERT_EQ(status, CL_SUCCESS);
    queue = new_queue(0);
}

void MockTest::TearDown() {
    for (auto each = releases_.rbegin(); each != releases_.rend(); ++each)
        EXPECT_EQ((*each)(), CL_SUCCESS);
    expect_no_reports();
    testing::internal::GetCapturedStderr();
}

std::string MockTest::take_reports() {
    std::string text = testing::internal::GetCapturedStderr();
    testing::internal::CaptureStderr();
    return text;
}

void MockTest::expect_one_report(const std::string& rule,
                                 std::initializer_list<std::string> parts) {
    const std::string text = take_reports();
    EXPECT_EQ(count_reports(text), 1U) << text;
    EXPECT_THAT(text, testing::HasSubstr('[' + rule + ']'));
    for (const std::string& part : parts) EXPECT_THAT(text, testing::HasSubstr(part));
}

void MockTest::expect_no_reports() {
    const std::string text = take_reports();
    EXPECT_EQ(count_reports(text), 0U) << text;
}

cl_mem MockTest::new_buffer(std::size_t size, cl_mem_flags flags) {
    std::vector<char> zeros(size);
    cl_mem buffer =
        own(clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, size, zeros.data(), &status));
    EXPECT_EQ(status, CL_SUCCESS);
    return buffer;
}

cl_command_queue MockTest::new_queue(cl_command_queue_properties properties) {
    cl_command_queue made = own(clCreateCommandQueue(context, device, properties, &status));
    EXPECT_EQ(status, CL_SUCCESS);
    return made;
}

cl_program MockTest::new_program(const char* source) {
    cl_program made = own(clCreateProgramWithSource(context, 1, &source, nullptr, &status));
    EXPECT_EQ(status, CL_SUCCESS);
    return made;
}

cl_kernel MockTest::new_kernel(const char* source, const char* options) {
    cl_program built = new_program(source);
    EXPECT_EQ(clBuildProgram(built, 0, nullptr, options, nullptr, nullptr), CL_SUCCESS);
    cl_kernel kernel = own(clCreateKernel(built, "k", &status));
    EXPECT_EQ(status, CL_SUCCESS);
    return kernel;
}

} // namespace clshim::test
