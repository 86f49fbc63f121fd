// Passes handles in and gets them back in every place where a forwarding ICD has to translate them.
#include <array>
#include <atomic>
#include <cstring>
#include <thread>

#include "tests/programs/client.hpp"

using namespace client;

namespace {

template <class Handle>
struct Seen {
    std::atomic<Handle> handle = nullptr;

    static void note(Handle handle, void* self) { static_cast<Seen*>(self)->handle = handle; }
    Handle wait() {
        while (handle == nullptr) std::this_thread::yield();
        return handle;
    }
};

void queries() {
    const std::array<cl_context_properties, 3> properties{
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform), 0};
    cl_context other =
        clCreateContextFromType(properties.data(), CL_DEVICE_TYPE_ALL, nullptr, nullptr, nullptr);
    REQUIRE((ask<std::array<cl_context_properties, 3>>(clGetContextInfo, other,
                                                       CL_CONTEXT_PROPERTIES) == properties));
    REQUIRE(ask<cl_device_id>(clGetContextInfo, other, CL_CONTEXT_DEVICES) == device);
    REQUIRE(ask<cl_platform_id>(clGetDeviceInfo, device, CL_DEVICE_PLATFORM) == platform);
    OK(clReleaseContext(other));

    cl_mem buffer = new_buffer(1024);
    const cl_buffer_region region{0, 64};
    cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
    const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
    cl_image_desc desc{CL_MEM_OBJECT_IMAGE1D_BUFFER, 16};
    desc.buffer = buffer;
    cl_mem image = clCreateImage(context, 0, &format, &desc, nullptr, nullptr);
    REQUIRE(ask<cl_mem>(clGetImageInfo, image, CL_IMAGE_BUFFER) == buffer);
    OK(clReleaseMemObject(image));
    // The parent outlives the program's reference to it.
    OK(clReleaseMemObject(buffer));
    REQUIRE(ask<cl_mem>(clGetMemObjectInfo, part, CL_MEM_ASSOCIATED_MEMOBJECT) == buffer);

    std::array<cl_event, 2> events{};
    OK(clEnqueueMigrateMemObjects(queue, 1, &part, 0, 0, nullptr, &events[0]));
    OK(clEnqueueMarkerWithWaitList(queue, 1, &events[0], &events[1]));
    OK(clWaitForEvents(2, events.data()));
    REQUIRE(ask<cl_command_queue>(clGetEventInfo, events[1], CL_EVENT_COMMAND_QUEUE) == queue);
    for (cl_event event : events) OK(clReleaseEvent(event));
    OK(clReleaseMemObject(part));

    const std::array<cl_device_partition_property, 3> equally{CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    std::array<cl_device_id, 1024> parts{};
    cl_uint count = 0;
    OK(clCreateSubDevices(device, equally.data(), parts.size(), parts.data(), &count));
    REQUIRE(ask<cl_device_id>(clGetDeviceInfo, parts[0], CL_DEVICE_PARENT_DEVICE) == device);
    for (cl_uint i = 0; i < count; ++i) OK(clReleaseDevice(parts[i]));
}

void callbacks() {
    const char* source = "kernel void k(global int* out) { *out = 1; }";
    cl_program object = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    Seen<cl_program> compiled;
    OK(clCompileProgram(object, 1, &device, "-DA=1", 0, nullptr, nullptr, compiled.note,
                        &compiled));
    REQUIRE(compiled.wait() == object);
    Seen<cl_program> linked;
    cl_program program =
        clLinkProgram(context, 1, &device, "", 1, &object, linked.note, &linked, nullptr);
    REQUIRE(linked.wait() == program);
    cl_kernel kernel = nullptr;
    OK(clCreateKernelsInProgram(program, 1, &kernel, nullptr));
    REQUIRE(ask<cl_program>(clGetKernelInfo, kernel, CL_KERNEL_PROGRAM) == program);

    static Seen<cl_event> completed;
    cl_event event = nullptr;
    OK(clEnqueueMarkerWithWaitList(queue, 0, nullptr, &event));
    const auto on_completion = [](cl_event done, cl_int, void*) {
        REQUIRE(ask<cl_context>(clGetEventInfo, done, CL_EVENT_CONTEXT) == context);
        completed.handle = done;
    };
    OK(clSetEventCallback(event, CL_COMPLETE, on_completion, nullptr));
    OK(clFinish(queue));
    REQUIRE(completed.wait() == event);

    Seen<cl_mem> destroyed;
    cl_mem buffer = new_buffer();
    OK(clSetMemObjectDestructorCallback(buffer, destroyed.note, &destroyed));
    OK(clReleaseMemObject(buffer));
    REQUIRE(destroyed.wait() == buffer);

    OK(clReleaseEvent(event));
    OK(clReleaseKernel(kernel));
    OK(clReleaseProgram(program));
    OK(clReleaseProgram(object));
}

int read_int(cl_mem buffer) {
    int value = 0;
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr));
    OK(clReleaseMemObject(buffer));
    return value;
}

void native_kernel() {
    struct Block {
        int value;
        void* memory;
    };
    cl_mem buffer = new_buffer();
    Block block{42, buffer};
    const void* place = &block.memory;
    const auto store = [](void* copy) {
        std::memcpy(static_cast<Block*>(copy)->memory, copy, sizeof(int));
    };
    OK(clEnqueueNativeKernel(queue, store, &block, sizeof block, 1, &buffer, &place, 0, nullptr,
                             nullptr));
    REQUIRE(block.memory == buffer);
    REQUIRE(read_int(buffer) == 42);
}

template <class Result, class... Args>
Result call_extension(const char* name, Args... args) {
    void* function = clGetExtensionFunctionAddressForPlatform(platform, name);
    REQUIRE(function != nullptr);
    return reinterpret_cast<Result (*)(Args...)>(function)(args...);
}

void command_buffer() {
    auto extensions = ask<std::array<cl_name_version, 256>>(clGetDeviceInfo, device,
                                                            CL_DEVICE_EXTENSIONS_WITH_VERSION);
    bool takes_properties = false;
    for (const cl_name_version& each : extensions) {
        if (std::strcmp(each.name, "cl_khr_command_buffer") == 0)
            takes_properties = each.version >= CL_MAKE_VERSION(0, 9, 5);
    }
    cl_mem buffer = new_buffer();
    const int pattern = 7;
    const std::size_t zero = 0;
    void* commands = call_extension<void*>("clCreateCommandBufferKHR", 1, &queue, nullptr, nullptr);
    const auto fill = [&](auto... properties) {
        return call_extension<cl_int>("clCommandFillBufferKHR", commands, nullptr, properties...,
                                      buffer, &pattern, sizeof pattern, zero, sizeof pattern, 0,
                                      nullptr, nullptr, nullptr);
    };
    OK(takes_properties ? fill(nullptr) : fill());
    OK(call_extension<cl_int>("clFinalizeCommandBufferKHR", commands));
    OK(call_extension<cl_int>("clEnqueueCommandBufferKHR", 0, nullptr, commands, 0, nullptr,
                              nullptr));
    OK(clFinish(queue));
    OK(call_extension<cl_int>("clReleaseCommandBufferKHR", commands));
    REQUIRE(read_int(buffer) == 7);
}

} // namespace

int main(int argc, char** argv) {
    return run(argc, argv,
               {{"queries", queries},
                {"callbacks", callbacks},
                {"native_kernel", native_kernel},
                {"command_buffer", command_buffer}});
}
