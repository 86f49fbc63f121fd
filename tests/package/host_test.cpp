// Unit tests as a user writes them. Those of the suite Failing must fail, each for its own reason.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include <algorithm>

#include <clshim/gtest.hpp>

namespace {

using clshim::mock::Buffer;
using clshim::mock::Image;
using clshim::mock::Launch;
using clshim::mock::Local;

cl_device_id first_device() {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    clGetPlatformIDs(1, &platform, nullptr);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, nullptr);
    return device;
}

std::string device_name() {
    std::array<char, 128> name{};
    clGetDeviceInfo(first_device(), CL_DEVICE_NAME, name.size(), name.data(), nullptr);
    return name.data();
}

const std::string name_before_main = device_name();

// The code under test.
class Scaler {
public:
    Scaler() {
        const char* source = R"(
            kernel void scale(global float* out, global const float* in, float factor) {
                out[get_global_id(0)] = in[get_global_id(0)] * factor;
            }
            kernel void paint(write_only image2d_t out, local int* spare) {
                write_imageui(out, (int2)(2, 1), 7);
            })";
        cl_device_id device = first_device();
        context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
        queue = clCreateCommandQueue(context, device, 0, nullptr);
        program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
        clBuildProgram(program, 0, nullptr, "", nullptr, nullptr);
    }
    ~Scaler() {
        clReleaseProgram(program);
        clReleaseCommandQueue(queue);
        clReleaseContext(context);
    }

    cl_int scale(std::vector<float>& values, float factor, std::size_t group = 1) const {
        const std::size_t count = values.size();
        const std::size_t size = count * sizeof(float);
        cl_int status = CL_SUCCESS;
        cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, values.data(), &status);
        if (status != CL_SUCCESS) return status;
        cl_mem out = clCreateBuffer(context, 0, size, nullptr, &status);
        if (status != CL_SUCCESS) return status; // This leaks `in`.
        cl_kernel kernel = clCreateKernel(program, "scale", nullptr);
        clSetKernelArg(kernel, 0, sizeof(cl_mem), &out);
        clSetKernelArg(kernel, 1, sizeof(cl_mem), &in);
        clSetKernelArg(kernel, 2, sizeof factor, &factor);
        cl_event done = nullptr;
        status =
            clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &count, &group, 0, nullptr, &done);
        if (status == CL_SUCCESS) status = clWaitForEvents(1, &done);
        if (status == CL_SUCCESS)
            clEnqueueReadBuffer(queue, out, CL_TRUE, 0, size, values.data(), 0, nullptr, nullptr);
        if (done != nullptr) clReleaseEvent(done);
        clReleaseKernel(kernel);
        clReleaseMemObject(in);
        clReleaseMemObject(out);
        return status;
    }

    cl_context context;
    cl_command_queue queue;
    cl_program program;
};

class Scaling : public clshim::mock::Test {
protected:
    template <class Function>
    std::string error_of(Function function) {
        stand_in("scale", function);
        EXPECT_EQ(Scaler().scale(values, 2), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        return take_stand_in_errors().at(0);
    }

    std::vector<float> values{1, 2, 3, 4};
};

TEST_F(Scaling, StandInComputes) {
    use_devices("nvidia-h200");
    stand_in("scale", [](Buffer<float> out, Buffer<const float> in, float factor) {
        std::transform(in.begin(), in.end(), out.begin(), [=](float x) { return x * factor; });
    });
    EXPECT_EQ(Scaler().scale(values, 2, 2), CL_SUCCESS);
    EXPECT_EQ(values, (std::vector<float>{2, 4, 6, 8}));
    EXPECT_EQ(device_name(), "NVIDIA H200");

    ASSERT_EQ(launches("scale").size(), 1U);
    const Launch launch = launches().at(0);
    EXPECT_EQ(launch.global_size, (Launch::Size{4, 1, 1}));
    EXPECT_EQ(launch.local_size, (Launch::Size{2, 1, 1}));
    EXPECT_EQ(launch.argument("factor").as<float>(), 2);
    EXPECT_EQ(launch.argument("in").size_in_bytes(), 16U);
    EXPECT_THROW(launch.argument("in").as<Buffer<const float>>(), clshim::mock::Error);
    EXPECT_EQ(calls("clCreateBuffer").at(1).arguments.at("size"), "16");
    EXPECT_TRUE(findings().empty());
}

TEST_F(Scaling, StandInPaintsAnImage) {
    stand_in("paint", [](const Launch& launch, Image<cl_uchar4> out, Local spare) {
        EXPECT_EQ(launch.device, "device#1");
        EXPECT_EQ(spare.size_in_bytes, 32U);
        EXPECT_THROW(out(3, 0), clshim::mock::Error);
        out(2, 1).s[0] = 7;
    });
    const Scaler scaler;
    const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc desc{};
    desc.image_type = CL_MEM_OBJECT_IMAGE2D;
    desc.image_width = 3;
    desc.image_height = 2;
    std::array<cl_uchar4, 6> pixels{};
    cl_mem image =
        clCreateImage(scaler.context, CL_MEM_USE_HOST_PTR, &format, &desc, pixels.data(), nullptr);
    cl_kernel kernel = clCreateKernel(scaler.program, "paint", nullptr);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &image);
    clSetKernelArg(kernel, 1, 32, nullptr);
    clEnqueueTask(scaler.queue, kernel, 0, nullptr, nullptr);
    clFinish(scaler.queue);
    EXPECT_EQ(pixels[5].s[0], 7);
    clReleaseKernel(kernel);
    clReleaseMemObject(image);
}

TEST_F(Scaling, MistakesInAStandInFailItsCommand) {
    using In = Buffer<const float>;
    const std::string start = "the stand-in for scale failed: ";
    EXPECT_EQ(error_of([](Buffer<float> out, In, float) { std::fill_n(out.begin(), 5, 0); }),
              start + "argument 'float* out' has 4 elements, so index 4 is out of bounds");
    EXPECT_EQ(error_of([](In, In, int) {}), start + "argument 'float factor' is not an integer");
    EXPECT_EQ(error_of([](Buffer<double>, In, float) {}),
              start + "argument 'float* out' needs a type of 4 bytes, not 8");
    EXPECT_EQ(error_of([](In, Buffer<float>, float) {}),
              start + "argument 'float* in' is read-only: take const elements");
    EXPECT_EQ(error_of([](In, In, In) {}), start + "argument 'float factor' is not a buffer");
    EXPECT_EQ(error_of([](In) {}), start + "it takes 1 of the kernel's 3 arguments");
    EXPECT_EQ(error_of([](const Launch&) { throw 1; }), start + "it threw an exception");
}

TEST_F(Scaling, AFaultShowsALeakOnTheErrorPath) {
    use_devices("intel-iris-xe", "nvidia-h200");
    allow_leaks();
    fail("clCreateBuffer:2=CL_OUT_OF_RESOURCES");
    fail("clCreateKernel");
    EXPECT_EQ(Scaler().scale(values, 2), CL_OUT_OF_RESOURCES);
    EXPECT_EQ(calls("clCreateBuffer").at(1).status, CL_OUT_OF_RESOURCES);
    ASSERT_EQ(leaks().size(), 1U);
    EXPECT_NE(leaks("clCreateBuffer").at(0).text.find("buffer#1"), std::string::npos);
}

// The next two run after a test that left a leak and an unused fault, and after each other.
class Again : public Scaling, public testing::WithParamInterface<int> {};

TEST_P(Again, StartsClean) {
    EXPECT_TRUE(calls().empty() && launches().empty() && findings().empty() && leaks().empty());
    EXPECT_EQ(device_name(), name_before_main);
    EXPECT_EQ(Scaler().scale(values, 2), CL_SUCCESS);
    EXPECT_EQ(values, std::vector<float>(4));
    EXPECT_EQ(findings("stubbed-results").size(), 1U);
    EXPECT_EQ(calls("clEnqueueReadBuffer").at(0).arguments.at("buffer"), "buffer#2");

    expect_finding("work-group-not-divisor");
    EXPECT_EQ(Scaler().scale(values, 2, 3), CL_INVALID_WORK_GROUP_SIZE);
    EXPECT_EQ(findings("work-group-not-divisor").at(0).count, 1U);
}

INSTANTIATE_TEST_SUITE_P(Twice, Again, testing::Values(1, 2));

TEST_F(Scaling, MisuseOfTheSessionIsRefused) {
    EXPECT_THROW(use_devices("nvidia-h20"), clshim::mock::Error);
    EXPECT_THROW(fail("clCreateBufer"), clshim::mock::Error);
    EXPECT_THROW(clshim::mock::Session(), clshim::mock::Error);
    EXPECT_EQ(device_name(), "clshim generic GPU");
    EXPECT_THROW(use_devices("nvidia-h200"), clshim::mock::Error);
}

TEST_F(Scaling, ALoaderOpenedByNameIsTheMock) {
    cl_uint count = 0;
    void* function = dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), "clGetPlatformIDs");
    reinterpret_cast<decltype(&clGetPlatformIDs)>(function)(0, nullptr, &count);
    EXPECT_EQ(calls().size(), 1U);
}

using Failing = Scaling;

TEST_F(Failing, StandInThrows) {
    stand_in("scale", [](const Launch&) { throw std::runtime_error("no luck"); });
    Scaler().scale(values, 2);
}

TEST_F(Failing, Leak) { clRetainProgram(Scaler().program); }

TEST_F(Failing, UnexpectedFinding) { Scaler().scale(values, 2, 3); }

TEST_F(Failing, MissingFinding) { expect_finding("sub-buffer-bounds"); }

} // namespace
