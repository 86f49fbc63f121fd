#include "tests/api/stub_fixture.hpp"

namespace clshim::test {
namespace {

using StubDevice = StubTest;

TEST_F(StubDevice, ASubDeviceHasItsShareAndCanBeSplitAgain) {
    const std::vector<cl_device_partition_property> counts{CL_DEVICE_PARTITION_BY_COUNTS, 8, 3, 0,
                                                           0};
    std::array<cl_device_id, 2> parts{};
    ASSERT_CL(clCreateSubDevices(device, counts.data(), 2, parts.data(), nullptr));
    EXPECT_EQ(ask<cl_uint>(clGetDeviceInfo, own(parts[0]), CL_DEVICE_MAX_COMPUTE_UNITS), 8U);
    EXPECT_EQ(ask<cl_uint>(clGetDeviceInfo, own(parts[1]), CL_DEVICE_MAX_COMPUTE_UNITS), 3U);
    EXPECT_EQ(ask<cl_device_id>(clGetDeviceInfo, parts[1], CL_DEVICE_PARENT_DEVICE), device);
    EXPECT_EQ(
        ask_list<cl_device_partition_property>(clGetDeviceInfo, parts[1], CL_DEVICE_PARTITION_TYPE),
        counts);

    const std::array<cl_device_partition_property, 3> threes{CL_DEVICE_PARTITION_EQUALLY, 3, 0};
    cl_uint count = 0;
    ASSERT_CL(clCreateSubDevices(parts[0], threes.data(), 0, nullptr, &count));
    EXPECT_EQ(count, 2U);
}

TEST_F(StubDevice, TheDefaultDeviceQueueIsSharedAndCanBeReplaced) {
    const auto on_device = [&](cl_command_queue_properties more) {
        const std::array<cl_queue_properties, 3> properties{
            CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | more,
            0};
        return own(clCreateCommandQueueWithProperties(context, device, properties.data(), &status));
    };
    const auto current = [&] {
        return ask<cl_command_queue>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE_DEFAULT);
    };
    EXPECT_EQ(current(), nullptr);
    cl_command_queue first = on_device(CL_QUEUE_ON_DEVICE_DEFAULT);
    EXPECT_EQ(on_device(CL_QUEUE_ON_DEVICE_DEFAULT), first);
    EXPECT_EQ(ask<cl_uint>(clGetCommandQueueInfo, first, CL_QUEUE_REFERENCE_COUNT), 2U);
    EXPECT_EQ(current(), first);
    cl_command_queue second = on_device(0);
    ASSERT_CL(clSetDefaultDeviceCommandQueue(context, device, second));
    EXPECT_EQ(current(), second);
}

TEST_F(StubDevice, AContextIsDestroyedAfterItsLastChild) {
    cl_context other = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
    bool destroyed = false;
    ASSERT_CL(clSetContextDestructorCallback(
        other, [](cl_context, void* flag) { *static_cast<bool*>(flag) = true; }, &destroyed));
    cl_mem child = clCreateBuffer(other, 0, 4, nullptr, &status);
    ASSERT_CL(clReleaseContext(other));
    EXPECT_FALSE(destroyed);
    ASSERT_CL(clReleaseMemObject(child));
    EXPECT_TRUE(destroyed);
}

TEST_F(StubDevice, OnlyTheProfilesExtensionsHaveFunctions) {
    const auto find = [&](const char* name) {
        return clGetExtensionFunctionAddressForPlatform(platform, name);
    };
    EXPECT_NE(find("clCreateCommandQueueWithPropertiesKHR"), nullptr);
    EXPECT_EQ(find("clCreateBufferNV"), nullptr);
    EXPECT_EQ(find("clCreateSemaphoreWithPropertiesKHR"), nullptr);
}

TEST_F(StubDevice, ProgramsAreCompiledAndLinkedApart) {
    const std::array units{new_program("int f(void); kernel void a(global int* p) { *p = f(); }"),
                           new_program("int f(void) { return 1; } kernel void b(void) {}")};
    for (cl_program unit : units)
        ASSERT_CL(clCompileProgram(unit, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
    cl_program told = nullptr;
    cl_program linked = own(clLinkProgram(
        context, 0, nullptr, "", 2, units.data(),
        [](cl_program program, void* data) { *static_cast<cl_program*>(data) = program; }, &told,
        &status));
    ASSERT_CL(status);
    EXPECT_EQ(told, linked);
    EXPECT_EQ(ask_text(clGetProgramInfo, linked, CL_PROGRAM_KERNEL_NAMES), "a;b");
    std::array<cl_kernel, 2> kernels{};
    ASSERT_CL(clCreateKernelsInProgram(linked, 2, kernels.data(), nullptr));
    EXPECT_EQ(ask<cl_uint>(clGetKernelInfo, own(kernels[0]), CL_KERNEL_NUM_ARGS), 1U);
    EXPECT_EQ(ask_text(clGetKernelInfo, own(kernels[1]), CL_KERNEL_FUNCTION_NAME), "b");
}

TEST_F(StubDevice, AnotherVendorsBinaryIsInvalid) {
    const Bytes foreign = counting(100);
    const unsigned char* bytes = foreign.data();
    const std::size_t size = foreign.size();
    cl_int binary_status = CL_SUCCESS;
    EXPECT_EQ(
        clCreateProgramWithBinary(context, 1, &device, &size, &bytes, &binary_status, &status),
        nullptr);
    EXPECT_EQ(status, CL_INVALID_BINARY);
    EXPECT_EQ(binary_status, CL_INVALID_BINARY);
    take_reports();
}

TEST_F(StubDevice, ACloneKeepsTheLocalMemoryThatWasSet) {
    cl_kernel kernel = new_kernel("kernel void k(local int* scratch) { *scratch = 0; }");
    ASSERT_CL(clSetKernelArg(kernel, 0, 400, nullptr));
    cl_kernel clone = own(clCloneKernel(kernel, &status));
    ASSERT_CL(clSetKernelArg(kernel, 0, 4, nullptr));
    EXPECT_EQ(ask<cl_ulong>(clGetKernelWorkGroupInfo, clone, device, CL_KERNEL_LOCAL_MEM_SIZE),
              400U);
}

TEST_F(StubDevice, SubGroupsHaveThePreferredMultiplesSize) {
    cl_kernel kernel = new_kernel("kernel void k(void) {}");
    const auto ask_for = [&](cl_kernel_sub_group_info name, std::size_t input) {
        return ask<std::size_t>(clGetKernelSubGroupInfo, kernel, device, name, sizeof input,
                                &input);
    };
    EXPECT_EQ(ask_for(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, 100), 32U);
    EXPECT_EQ(ask_for(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, 100), 4U);
    EXPECT_EQ(ask_for(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 3), 96U);
    EXPECT_EQ(ask_for(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 33), 0U);
}

TEST_F(StubDevice, ASuggestedLocalSizeDividesTheRangeWithinTheLimit) {
    auto* suggest = reinterpret_cast<decltype(&clGetKernelSuggestedLocalWorkSize)>(
        clGetExtensionFunctionAddressForPlatform(platform, "clGetKernelSuggestedLocalWorkSizeKHR"));
    const Sizes global{100, 35, 1031};
    Sizes local{};
    ASSERT_CL(suggest(queue, new_kernel("kernel void k(void) {}"), 3, nullptr, global.data(),
                      local.data()));
    EXPECT_EQ(local, (Sizes{100, 7, 1}));
}

} // namespace
} // namespace clshim::test
