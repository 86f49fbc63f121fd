#include "tests/api/rules_fixture.hpp"

namespace clshim::test {
namespace {

using DeviceRules = RuleTest;

TEST_F(DeviceRules, Contexts) {
    cl_uint count = 0;
    twins("device-type-unknown", CL_INVALID_DEVICE_TYPE, [&](bool bug) {
        return clGetDeviceIDs(platform, bug ? 0 : CL_DEVICE_TYPE_GPU, 0, nullptr, &count);
    });
    twins("user-data-without-callback", CL_INVALID_VALUE, [&](bool bug) {
        return made(clCreateContext(nullptr, 1, &device, nullptr, bug ? &count : nullptr, &status));
    });
    const auto partition = [&](std::vector<cl_device_partition_property> list) {
        return clCreateSubDevices(device, list.data(), 0, nullptr, &count);
    };
    twins("partition-scheme", CL_INVALID_VALUE, [&](bool bug) {
        return partition(
            {bug ? CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN : CL_DEVICE_PARTITION_EQUALLY, 4, 0});
    });
    twins("partition-size", CL_INVALID_DEVICE_PARTITION_COUNT, [&](bool bug) {
        return partition({CL_DEVICE_PARTITION_BY_COUNTS, 16, bug ? 17 : 16, 0, 0});
    });
}

TEST_F(DeviceRules, SeveralDevices) {
    if (!in_child_with(
            {"CLSHIM_DEVICE=generic-gpu," +
             variant("second", "CL_DEVICE_VENDOR_ID = 1\nCL_DEVICE_ADDRESS_BITS = 32\n") + ',' +
             variant("absent", "CL_DEVICE_AVAILABLE = CL_FALSE\n") + ",nvidia-h200"}))
        return;
    std::array<cl_platform_id, 2> platforms{};
    std::array<cl_device_id, 4> all{};
    ASSERT_EQ(clGetPlatformIDs(2, platforms.data(), nullptr), CL_SUCCESS);
    ASSERT_EQ(clGetDeviceIDs(platforms[0], CL_DEVICE_TYPE_ALL, 3, all.data(), nullptr), CL_SUCCESS);
    ASSERT_EQ(clGetDeviceIDs(platforms[1], CL_DEVICE_TYPE_ALL, 1, &all[3], nullptr), CL_SUCCESS);
    const auto pair_with = [&](std::size_t i) {
        const std::array pair{device, all[i]};
        return own(clCreateContext(nullptr, 2, pair.data(), nullptr, nullptr, &status));
    };
    twins("device-unavailable", CL_DEVICE_NOT_AVAILABLE, [&](bool bug) {
        pair_with(bug ? 2 : 1);
        return status;
    });
    twins("device-of-other-platform", CL_INVALID_DEVICE, [&](bool bug) {
        pair_with(bug ? 3 : 1);
        return status;
    });
    twins("device-not-in-context", CL_INVALID_DEVICE, [&](bool bug) {
        return made(clCreateCommandQueue(context, all[bug ? 1 : 0], 0, &status));
    });

    context = pair_with(1);
    cl_kernel kernel = new_kernel("kernel void k() {}");
    twins("kernel-device-ambiguous", CL_INVALID_DEVICE, [&](bool bug) {
        return clGetKernelWorkGroupInfo(kernel, bug ? nullptr : device, CL_KERNEL_WORK_GROUP_SIZE,
                                        8, host.data(), nullptr);
    });
    queue = own(clCreateCommandQueue(context, all[1], 0, &status));
    twins("global-size", CL_INVALID_GLOBAL_WORK_SIZE,
          [&](bool bug) { return launch(kernel, 1, {bug ? std::size_t{1} << 32 : 1}); },
          {"32-bit"});
    twins("kernel-definitions-differ", CL_INVALID_KERNEL_DEFINITION, [&](bool bug) {
        cl_program program = new_program("kernel void k(T a) {}");
        clBuildProgram(program, 1, all.data(), "-DT=int", nullptr, nullptr);
        clBuildProgram(program, 1, &all[1], bug ? "-DT=float" : "-DT=int", nullptr, nullptr);
        return made(clCreateKernel(program, "k", &status));
    });
    cl_program part = new_program("kernel void k() {}");
    clCompileProgram(part, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr);
    cl_program linked =
        own(clLinkProgram(context, 1, &device, "", 1, &part, nullptr, nullptr, &status));
    twins("device-not-in-program", CL_INVALID_DEVICE, [&](bool bug) {
        return clGetProgramBuildInfo(linked, all[bug ? 1 : 0], CL_PROGRAM_BUILD_STATUS, 4,
                                     host.data(), nullptr);
    });
}

TEST_F(DeviceRules, AnOldDevice) {
    if (!in_child_with({"CLSHIM_DEVICE=minimum-embedded-1.2"})) return;
    twins("function-too-new", CL_INVALID_OPERATION,
          [&](bool bug) {
              return made(
                  bug ? clCreateCommandQueueWithProperties(context, device, nullptr, &status)
                      : clCreateCommandQueue(context, device, 0, &status));
          },
          {"OpenCL 2.0"});
    twins("queue-properties-unsupported", CL_INVALID_QUEUE_PROPERTIES, [&](bool bug) {
        return made(clCreateCommandQueue(
            context, device,
            bug ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : CL_QUEUE_PROFILING_ENABLE, &status));
    });
    twins("feature-missing", CL_INVALID_CONTEXT,
          [&](bool bug) {
              return made(bug ? clCreateFromGLBuffer(context, 0, 1, &status)
                              : clCreateBuffer(context, 0, 8, nullptr, &status));
          },
          {"cl_khr_gl_sharing"});
}

TEST_F(DeviceRules, ASmallDevice) {
    if (!in_child_with(
            {"CLSHIM_DEVICE=" +
             variant("small",
                     "CL_DEVICE_MAX_WORK_ITEM_SIZES = 1024 1024 64\nCL_DEVICE_GLOBAL_MEM_SIZE = "
                     "256 MiB\nCL_DEVICE_MAX_MEM_ALLOC_SIZE = 256 MiB\ntolerated_rules = "
                     "sub-buffer-bounds\n")}))
        return;
    cl_kernel kernel = new_kernel("kernel void k() {}");
    twins("work-item-size", CL_INVALID_WORK_ITEM_SIZE, [&](bool bug) {
        const Sizes size{1, 1, bug ? 65U : 64U};
        return launch(kernel, 3, size, size.data());
    });
    cl_mem buffer = new_buffer(256);
    cl_mem part = nullptr;
    twins("sub-buffer-bounds", CL_SUCCESS,
          [&](bool bug) {
              const cl_buffer_region region{128, bug ? 256U : 128U};
              part =
                  own(clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status));
              return status;
          },
          {"clshim: warning"});
    // What was tolerated must not let a transfer out of the parent.
    twins("buffer-region-bounds", CL_INVALID_VALUE, [&](bool bug) {
        return clEnqueueReadBuffer(queue, part, CL_TRUE, 0, bug ? 129 : 128, host.data(), 0,
                                   nullptr, nullptr);
    });
    twins("out-of-memory", CL_MEM_OBJECT_ALLOCATION_FAILURE, [&](bool bug) {
        cl_mem mem = own(clCreateBuffer(context, 0, bug ? 256 << 20 : 8, nullptr, &status));
        return mem == nullptr ? status
                              : clEnqueueWriteBuffer(queue, mem, CL_TRUE, 0, 8, host.data(), 0,
                                                     nullptr, nullptr);
    });
}

TEST_F(DeviceRules, Queues) {
    const auto with = [&](cl_queue_properties flags) {
        const std::array<cl_queue_properties, 3> list{CL_QUEUE_PROPERTIES, flags, 0};
        return own(clCreateCommandQueueWithProperties(context, device, list.data(), &status));
    };
    cl_command_queue inner = with(CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    twins("queue-properties-invalid", CL_INVALID_VALUE,
          [&](bool bug) {
              with(bug ? CL_QUEUE_ON_DEVICE : 0);
              return status;
          },
          {"add CL_QUEUE_OUT_OF_ORDER"});
    twins("queue-on-device", CL_INVALID_COMMAND_QUEUE,
          [&](bool bug) { return clFinish(bug ? inner : queue); });
    twins("default-queue-unsuitable", CL_INVALID_COMMAND_QUEUE, [&](bool bug) {
        return clSetDefaultDeviceCommandQueue(context, device, bug ? queue : inner);
    });
}

TEST_F(DeviceRules, Events) {
    const auto user_event = [&] { return own(clCreateUserEvent(context, &status)); };
    const auto marker = [](cl_command_queue in, cl_uint count, const cl_event* after) {
        cl_event event = nullptr;
        clEnqueueMarkerWithWaitList(in, count, after, &event);
        return event;
    };
    const auto end_time = [&](cl_event event) {
        return clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 8, host.data(), nullptr);
    };
    cl_command_queue timed = new_queue(CL_QUEUE_PROFILING_ENABLE);
    twins("event-not-user-event", CL_INVALID_EVENT, [&](bool bug) {
        return clSetUserEventStatus(bug ? own(marker(queue, 0, nullptr)) : user_event(),
                                    CL_COMPLETE);
    });
    twins("event-status-invalid", CL_INVALID_VALUE, [&](bool bug) {
        return clSetUserEventStatus(user_event(), bug ? CL_RUNNING : CL_COMPLETE);
    });
    twins("user-event-set-twice", CL_INVALID_OPERATION,
          [&](bool bug) {
              cl_event event = user_event();
              if (bug) clSetUserEventStatus(event, CL_COMPLETE);
              return clSetUserEventStatus(event, CL_COMPLETE);
          },
          {"was set"});
    twins("profiling-not-enabled", CL_PROFILING_INFO_NOT_AVAILABLE, [&](bool bug) {
        cl_event event = own(marker(bug ? queue : timed, 0, nullptr));
        clWaitForEvents(1, &event);
        return end_time(event);
    });
    twins("profiling-too-early", CL_PROFILING_INFO_NOT_AVAILABLE, [&](bool bug) {
        cl_event gate = user_event();
        cl_event event = own(marker(timed, 1, &gate));
        const cl_int early = bug ? end_time(event) : CL_SUCCESS;
        clSetUserEventStatus(gate, CL_COMPLETE);
        clFinish(timed);
        return bug ? early : end_time(event);
    });
    twins("awaited-command-failed", CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, [&](bool bug) {
        cl_event event = user_event();
        clSetUserEventStatus(event, bug ? -1 : CL_COMPLETE);
        return clWaitForEvents(1, &event);
    });
}

} // namespace
} // namespace clshim::test
