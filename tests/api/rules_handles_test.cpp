#include "tests/api/rules_fixture.hpp"

namespace clshim::test {
namespace {

using HandleRules = RuleTest;

TEST_F(HandleRules, BadHandles) {
    cl_mem buffer = new_buffer(64);
    twins("handle-null", CL_INVALID_MEM_OBJECT,
          [&](bool bug) {
              cl_mem mem = own(clCreateBuffer(context, 0, bug ? 0 : 8, nullptr, nullptr));
              return clEnqueueWriteBuffer(queue, mem, CL_TRUE, 0, 8, host.data(), 0, nullptr,
                                          nullptr);
          },
          {"buffer is NULL", "clCreateBuffer failed with CL_INVALID_BUFFER_SIZE"});
    twins("handle-unknown", CL_INVALID_COMMAND_QUEUE,
          [&](bool bug) {
              return clFinish(bug ? reinterpret_cast<cl_command_queue>(&queue) : queue);
          },
          {"without &"});
    twins(
        "handle-unknown", CL_INVALID_COMMAND_QUEUE,
        [&](bool bug) { return clFlush(bug ? reinterpret_cast<cl_command_queue>(0x1230) : queue); },
        {"0x1230"});
    cl_event marker = nullptr;
    clEnqueueMarkerWithWaitList(queue, 0, nullptr, &marker);
    own(marker);
    twins("handle-unknown", CL_INVALID_EVENT,
          [&](bool bug) {
              return clWaitForEvents(1, bug ? reinterpret_cast<cl_event*>(marker) : &marker);
          },
          {"itself", "with &"});
    twins("handle-wrong-type", CL_INVALID_COMMAND_QUEUE,
          [&](bool bug) {
              return clFinish(bug ? reinterpret_cast<cl_command_queue>(buffer) : queue);
          },
          {"a cl_mem, where a cl_command_queue belongs"});
    twins("memory-wrong-type", CL_INVALID_MEM_OBJECT, [&](bool bug) {
        return clEnqueueReadBuffer(queue, bug ? new_image() : buffer, CL_TRUE, 0, 4, host.data(), 0,
                                   nullptr, nullptr);
    });
    twins("pointer-null", CL_INVALID_VALUE, [&](bool bug) {
        return clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, bug ? nullptr : host.data(), 0,
                                   nullptr, nullptr);
    });
    cl_context other = own(clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status));
    twins("context-mismatch", CL_INVALID_CONTEXT, [&](bool bug) {
        cl_mem mem = own(clCreateBuffer(bug ? other : context, 0, 8, nullptr, &status));
        return clEnqueueWriteBuffer(queue, mem, CL_TRUE, 0, 8, host.data(), 0, nullptr, nullptr);
    });
}

TEST_F(HandleRules, Lifetimes) {
    twins("double-release", CL_INVALID_MEM_OBJECT,
          [&](bool bug) {
              cl_mem mem = clCreateBuffer(context, 0, 8, nullptr, &status);
              if (!bug) clRetainMemObject(mem);
              clReleaseMemObject(mem);
              return clReleaseMemObject(mem);
          },
          {"was released"});
    twins("use-after-release", CL_INVALID_EVENT_WAIT_LIST,
          [&](bool bug) {
              cl_event event = nullptr;
              clEnqueueMarker(queue, &event);
              clFinish(queue);
              if (!bug) clRetainEvent(own(event));
              clReleaseEvent(event);
              return clEnqueueBarrierWithWaitList(queue, 1, &event, nullptr);
          },
          {"event_wait_list[0]", "was released"});
    twins("use-without-reference", CL_SUCCESS, [&](bool bug) {
        cl_mem parent = clCreateBuffer(context, 0, 64, nullptr, &status);
        const cl_buffer_region region{0, 8};
        cl_mem part =
            own(clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status));
        clReleaseMemObject(parent);
        if (!bug)
            clGetMemObjectInfo(part, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent, nullptr);
        return clGetMemObjectInfo(parent, CL_MEM_SIZE, sizeof(std::size_t), host.data(), nullptr);
    });
}

TEST_F(HandleRules, Lists) {
    twins("list-length", CL_INVALID_EVENT_WAIT_LIST, [&](bool bug) {
        return clEnqueueMarkerWithWaitList(queue, bug ? 1 : 0, nullptr, nullptr);
    });
    twins("list-length", CL_INVALID_VALUE, [&](bool bug) {
        return made(clCreateContext(nullptr, bug ? 0 : 1, &device, nullptr, nullptr, &status));
    });
    twins("list-too-short", CL_INVALID_VALUE, [&](bool bug) {
        return clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, bug ? 0 : 1, &device, nullptr);
    });
    const auto sampler = [&](std::vector<cl_sampler_properties> list) {
        list.push_back(0);
        return made(clCreateSamplerWithProperties(context, list.data(), &status));
    };
    twins("property-unknown", CL_INVALID_VALUE, [&](bool bug) {
        return sampler(
            {bug ? CL_QUEUE_SIZE : cl_sampler_properties{CL_SAMPLER_NORMALIZED_COORDS}, CL_TRUE});
    });
    twins("property-repeated", CL_INVALID_VALUE, [&](bool bug) {
        return sampler(
            {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR,
             bug ? CL_SAMPLER_FILTER_MODE : cl_sampler_properties{CL_SAMPLER_NORMALIZED_COORDS},
             CL_TRUE});
    });
    twins("property-value", CL_INVALID_PROPERTY, [&](bool bug) {
        const std::array<cl_context_properties, 3> list{CL_CONTEXT_INTEROP_USER_SYNC, bug ? 2 : 1,
                                                        0};
        return made(clCreateContext(list.data(), 1, &device, nullptr, nullptr, &status));
    });
}

TEST_F(HandleRules, Queries) {
    twins("query-size-too-small", CL_INVALID_VALUE,
          [&](bool bug) {
              return clGetDeviceInfo(device, CL_DEVICE_NAME, bug ? 18 : 19, host.data(), nullptr);
          },
          {"takes 19 bytes"});
    twins("query-size-too-small", CL_INVALID_VALUE,
          [&](bool bug) {
              return clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_SIZE, bug ? 4 : 8, host.data(),
                                     nullptr);
          },
          {"64-bit"});
    const auto units = [&](cl_ulong before, std::size_t size) {
        return clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, size, &before, nullptr);
    };
    twins("query-type-too-wide", CL_SUCCESS, [&](bool bug) { return units(0, bug ? 8 : 4); });
    twins("query-answer-garbled", CL_SUCCESS,
          [&](bool bug) { return units(cl_ulong{1} << 32, bug ? 8 : 4); }, {"4294967328"});
    twins("query-wrong-function", CL_INVALID_VALUE,
          [&](bool bug) {
              return clGetDeviceInfo(device, bug ? CL_PLATFORM_NAME : CL_DEVICE_NAME, 100,
                                     host.data(), nullptr);
          },
          {"call clGetPlatformInfo"});
}

TEST_F(HandleRules, DiscoveryIsNoFinding) {
    std::size_t size = 0;
    cl_uint count = 0;
    EXPECT_EQ(clGetDeviceInfo(device, CL_DEVICE_WARP_SIZE_NV, 4, host.data(), nullptr),
              CL_INVALID_VALUE);
    EXPECT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 0, nullptr, &count),
              CL_DEVICE_NOT_FOUND);
    EXPECT_EQ(clGetCommandQueueInfo(queue, CL_QUEUE_SIZE, 0, nullptr, &size),
              CL_INVALID_COMMAND_QUEUE);
    EXPECT_EQ(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, 8, host.data(), &size),
              CL_SUCCESS);
    EXPECT_EQ(take_reports(), "");
}

TEST_F(HandleRules, WithChecksOffTheCodesRemain) {
    if (!in_child_with({"CLSHIM_CHECK=off"})) return;
    EXPECT_EQ(made(clCreateBuffer(context, 0, 0, nullptr, &status)), CL_INVALID_BUFFER_SIZE);
    EXPECT_EQ(take_reports(), "");
}

TEST_F(HandleRules, OverAVendorTheDriverDecides) {
    if (!in_child_with({"CLSHIM_DRIVER=pocl", "CLSHIM_DEVICE="})) return;
    twins("driver-accepted", CL_SUCCESS,
          [&](bool bug) {
              return made(clCreateSampler(context, CL_FALSE,
                                          bug ? CL_FILTER_LINEAR : CL_ADDRESS_NONE,
                                          CL_FILTER_NEAREST, &status));
          },
          {"[sampler-mode]"});
    twins("call-failed", CL_INVALID_VALUE,
          [&](bool bug) {
              return made(
                  clCreateBuffer(context, bug ? cl_mem_flags{1} << 50 : 0, 8, nullptr, &status));
          },
          {"the driver returned CL_INVALID_VALUE"});
}

} // namespace
} // namespace clshim::test
