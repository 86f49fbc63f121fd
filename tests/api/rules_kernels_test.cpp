#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <thread>

#include "tests/api/rules_fixture.hpp"

namespace clshim::test {
namespace {

using KernelRules = RuleTest;

TEST_F(KernelRules, Programs) {
    const char* const source = "kernel void scale() {}";
    const auto build = [](cl_program program, const char* options = "") {
        return clBuildProgram(program, 0, nullptr, options, nullptr, nullptr);
    };
    const auto compiled = [&] {
        cl_program program = new_program(source);
        clCompileProgram(program, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr);
        return program;
    };
    const auto link = [&](cl_program input) {
        return own(clLinkProgram(context, 0, nullptr, "", 1, &input, nullptr, nullptr, &status));
    };
    twins("program-input-empty", CL_INVALID_VALUE, [&](bool bug) {
        const char* text = bug ? nullptr : source;
        return made(clCreateProgramWithSource(context, 1, &text, nullptr, &status));
    });
    twins("build-failed", CL_BUILD_PROGRAM_FAILURE,
          [&](bool bug) {
              return build(new_program(bug ? "kernel void k() { missing = 1; }" : source));
          },
          {"undeclared identifier 'missing'"});
    twins("build-options", CL_INVALID_BUILD_OPTIONS,
          [&](bool bug) { return build(new_program(source), bug ? "-cl-fast" : "-cl-mad-enable"); },
          {"-cl-fast"});
    twins("program-not-built", CL_INVALID_PROGRAM_EXECUTABLE, [&](bool bug) {
        cl_program program = new_program(source);
        if (!bug) build(program);
        return made(clCreateKernel(program, "scale", &status));
    });
    twins("program-wrong-origin", CL_INVALID_OPERATION,
          [&](bool bug) { return build(bug ? link(compiled()) : new_program(source)); });
    twins("link-input-not-compiled", CL_INVALID_OPERATION, [&](bool bug) {
        link(bug ? new_program(source) : compiled());
        return status;
    });
    cl_program program = new_program(source);
    build(program);
    twins("program-has-kernels", CL_INVALID_OPERATION, [&](bool bug) {
        if (bug) own(clCreateKernel(program, "scale", &status));
        return build(program);
    });
    twins("kernel-name-unknown", CL_INVALID_KERNEL_NAME,
          [&](bool bug) { return made(clCreateKernel(program, bug ? "Scale" : "scale", &status)); },
          {"did you mean scale?"});
    std::size_t size = 0;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
    std::vector<unsigned char> binary(size);
    const unsigned char* bytes = binary.data();
    clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr);
    twins("binary-rejected", CL_INVALID_BINARY, [&](bool bug) {
        const std::size_t length = bug ? size / 2 : size;
        return made(
            clCreateProgramWithBinary(context, 1, &device, &length, &bytes, nullptr, &status));
    });
}

TEST_F(KernelRules, ABuildInAnotherThread) {
    // The compiler waits for this header, which is a pipe, until the test closes its end.
    const std::string header = scratch / "slow.h";
    twins("program-still-building", CL_INVALID_OPERATION, [&](bool bug) {
        cl_program program =
            new_program(("#include \"" + header + (bug ? "\" // again" : "\"")).c_str());
        const auto build = [=] {
            return clBuildProgram(program, 0, nullptr, "", nullptr, nullptr);
        };
        unlink(header.c_str());
        EXPECT_EQ(mkfifo(header.c_str(), 0600), 0);
        std::thread first(build);
        std::ofstream open_end(header);
        const cl_int meanwhile = bug ? build() : CL_SUCCESS;
        unlink(header.c_str());
        scratch.write("slow.h", "");
        open_end.close();
        first.join();
        return bug ? meanwhile : build();
    });
}

// A type of parameter, and the query that limits their number.
class ArgumentsOfOneKind : public RuleTest,
                           public testing::WithParamInterface<std::pair<std::string, std::string>> {
};

TEST_P(ArgumentsOfOneKind, AreCounted) {
    const std::string type = GetParam().first;
    const std::string query = GetParam().second;
    if (!in_child_with({"CLSHIM_DEVICE=" + variant("few", query + " = 2\n")})) return;
    const void* handle = type.ends_with("image2d_t") ? new_image() : new_buffer(64);
    if (type == "sampler_t")
        handle =
            own(clCreateSampler(context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, &status));
    twins("kernel-arguments-over-limit", CL_OUT_OF_RESOURCES,
          [&](bool bug) {
              cl_kernel kernel = new_kernel(
                  "kernel void k(T a, T b, THIRD c) {}",
                  ("-cl-std=CL3.0 -DT=\"" + type + "\" -DTHIRD=" + (bug ? "T" : "long")).c_str());
              for (cl_uint i = 0; i < 3; ++i) clSetKernelArg(kernel, i, sizeof handle, &handle);
              return launch(kernel, 1, {1});
          },
          {"has 3, and " + query + " is 2"});
}

INSTANTIATE_TEST_SUITE_P(
    KernelRules, ArgumentsOfOneKind,
    testing::Values(std::pair("sampler_t", "CL_DEVICE_MAX_SAMPLERS"),
                    std::pair("constant int*", "CL_DEVICE_MAX_CONSTANT_ARGS"),
                    std::pair("read_only image2d_t", "CL_DEVICE_MAX_READ_IMAGE_ARGS"),
                    std::pair("write_only image2d_t", "CL_DEVICE_MAX_WRITE_IMAGE_ARGS"),
                    std::pair("read_write image2d_t", "CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS")));

TEST_F(KernelRules, ALaunchIsJudgedByItsOwnDevicesBuild) {
    if (!in_child_with({"CLSHIM_DEVICE=generic-gpu,generic-gpu"})) return;
    std::array<cl_device_id, 2> both{};
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, both.data(), nullptr);
    context = own(clCreateContext(nullptr, 2, both.data(), nullptr, nullptr, &status));
    device = both[1];
    queue = new_queue(0);
    cl_program program =
        new_program("kernel __attribute__((reqd_work_group_size(N, 1, 1))) void k() {}");
    clBuildProgram(program, 1, both.data(), "-DN=32", nullptr, nullptr);
    clBuildProgram(program, 1, &device, "-DN=64", nullptr, nullptr);
    cl_kernel kernel = own(clCreateKernel(program, "k", &status));
    twins("work-group-not-required-size", CL_INVALID_WORK_GROUP_SIZE, [&](bool bug) {
        const std::size_t local = bug ? 32 : 64;
        return launch(kernel, 1, {128}, &local);
    });
}

TEST_F(KernelRules, ConstantBuffers) {
    cl_kernel kernel = new_kernel("kernel void k(constant int* table) {}");
    twins("constant-buffer-over-limit", CL_OUT_OF_RESOURCES,
          [&](bool bug) {
              cl_mem buffer = new_buffer(bug ? 65537 : 65536);
              clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
              return launch(kernel, 1, {1});
          },
          {"table", "65537 bytes"});
}

TEST_F(KernelRules, ARequiredSubGroupSize) {
    if (!in_child_with({"CLSHIM_DEVICE=intel-iris-xe"})) return;
    twins("build-failed", CL_BUILD_PROGRAM_FAILURE,
          [&](bool bug) {
              return clBuildProgram(
                  new_program("kernel __attribute__((intel_reqd_sub_group_size(N))) void k() {}"),
                  0, nullptr, bug ? "-DN=64" : "-DN=32", nullptr, nullptr);
          },
          {"sub-group size of 64", "8 16 32"});
}

TEST_F(KernelRules, DeviceSideQueues) {
    if (!in_child_with({"CLSHIM_DEVICE=" + variant("one", "CL_DEVICE_MAX_ON_DEVICE_QUEUES = 1\n")}))
        return;
    const auto create = [&](cl_queue_properties more) {
        const std::array<cl_queue_properties, 3> list{
            CL_QUEUE_PROPERTIES,
            CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | more};
        return made(clCreateCommandQueueWithProperties(context, device, list.data(), &status));
    };
    ASSERT_EQ(create(CL_QUEUE_ON_DEVICE_DEFAULT), CL_SUCCESS);
    twins("device-queues-over-limit", CL_OUT_OF_RESOURCES,
          [&](bool bug) { return create(bug ? 0 : CL_QUEUE_ON_DEVICE_DEFAULT); });
}

TEST_F(KernelRules, BuiltInKernels) {
    if (!in_child_with({"CLSHIM_DRIVER=pocl", "CLSHIM_DEVICE="})) return;
    clGetDeviceInfo(device, CL_DEVICE_BUILT_IN_KERNELS, host.size(), host.data(), nullptr);
    const std::string names = host.data();
    const std::string name = names.substr(0, names.find(';'));
    twins("built-in-kernel-unknown", CL_INVALID_VALUE,
          [&](bool bug) {
              return made(clCreateProgramWithBuiltInKernels(
                  context, 1, &device, (bug ? name + 'x' : name).c_str(), &status));
          },
          {"did you mean " + name});
}

TEST_F(KernelRules, Arguments) {
    cl_kernel kernel = new_kernel(
        "kernel void k(global int* out, int n, local int* tmp, read_only image2d_t in) {}");
    cl_mem buffer = new_buffer(64);
    twins("arg-index", CL_INVALID_ARG_INDEX,
          [&](bool bug) { return clSetKernelArg(kernel, bug ? 4 : 1, 4, host.data()); },
          {"from 0"});
    twins("arg-size", CL_INVALID_ARG_SIZE,
          [&](bool bug) { return clSetKernelArg(kernel, 1, bug ? 8 : 4, host.data()); },
          {"(int n)", "takes 4 bytes"});
    twins("arg-size", CL_INVALID_ARG_SIZE,
          [&](bool bug) { return clSetKernelArg(kernel, 0, bug ? 64 : sizeof(cl_mem), &buffer); },
          {"not of the data"});
    twins("arg-value", CL_INVALID_ARG_VALUE,
          [&](bool bug) { return clSetKernelArg(kernel, 2, 64, bug ? host.data() : nullptr); });
    twins("arg-handle-not-address", CL_INVALID_MEM_OBJECT, [&](bool bug) {
        return clSetKernelArg(kernel, 0, sizeof(cl_mem),
                              bug ? static_cast<void*>(buffer) : &buffer);
    });
    twins("arg-image-access", CL_INVALID_ARG_VALUE, [&](bool bug) {
        cl_mem image = new_image(bug ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY);
        return clSetKernelArg(kernel, 3, sizeof(cl_mem), &image);
    });
    twins("kernel-info-input", CL_INVALID_VALUE, [&](bool bug) {
        const cl_bool no = CL_FALSE;
        return clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM,
                                   bug ? 1 : sizeof no, &no);
    });
    cl_mem none = nullptr;
    EXPECT_EQ(clSetKernelArg(kernel, 0, sizeof(cl_mem), &none), CL_SUCCESS);
    EXPECT_EQ(clSetKernelArg(kernel, 0, sizeof(cl_mem), nullptr), CL_SUCCESS);
}

TEST_F(KernelRules, Launches) {
    cl_kernel kernel = new_kernel("kernel void k() {}");
    const auto with_local = [&](std::size_t size) {
        cl_kernel user = new_kernel("kernel void k(local int* tmp) {}");
        if (size != 0) clSetKernelArg(user, 0, size, nullptr);
        return launch(user, 1, {1});
    };
    const auto group = [&](cl_kernel of, Sizes global, Sizes local) {
        return launch(of, 2, global, local.data());
    };
    twins("arg-unset", CL_INVALID_KERNEL_ARGS, [&](bool bug) { return with_local(bug ? 0 : 4); },
          {"tmp"});
    twins("local-memory-over-limit", CL_OUT_OF_RESOURCES,
          [&](bool bug) { return with_local(bug ? 65537 : 65536); });
    twins("work-dimensions", CL_INVALID_WORK_DIMENSION,
          [&](bool bug) { return launch(kernel, bug ? 0 : 1, {1}); });
    twins("global-offset", CL_INVALID_GLOBAL_OFFSET, [&](bool bug) {
        const std::size_t offset = bug ? SIZE_MAX : 1;
        return launch(kernel, 1, {1}, nullptr, &offset);
    });
    twins("work-group-empty", CL_INVALID_WORK_GROUP_SIZE, [&](bool bug) {
        return group(kernel, {8, 1}, {8, bug ? 0U : 1U});
    });
    twins("work-group-over-kernel-limit", CL_INVALID_WORK_GROUP_SIZE,
          [&](bool bug) {
              return group(kernel, {32, 33 * 32}, {32, bug ? 33U : 32U});
          },
          {"1056 work-items"});
    cl_kernel newer = new_kernel("kernel void k() {}", "-cl-std=CL2.0");
    twins("work-group-not-divisor", CL_INVALID_WORK_GROUP_SIZE,
          [&](bool bug) {
              return group(bug ? kernel : newer, {100, 1}, {64, 1});
          },
          {"round it up to 128"});
    cl_kernel fixed =
        new_kernel("kernel __attribute__((reqd_work_group_size(8, 2, 1))) void k() {}");
    twins("work-group-not-required-size", CL_INVALID_WORK_GROUP_SIZE, [&](bool bug) {
        return group(fixed, {8, 2}, {8, bug ? 1U : 2U});
    });
    twins("native-kernel-arguments", CL_INVALID_VALUE, [&](bool bug) {
        return clEnqueueNativeKernel(
            queue, [](void*) {}, nullptr, bug ? 8 : 0, 0, nullptr, nullptr, 0, nullptr, nullptr);
    });
    EXPECT_EQ(launch(kernel, 1, {0}), CL_SUCCESS);
}

} // namespace
} // namespace clshim::test
