/* Set-up that the examples share. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <stdio.h>
#include <stdlib.h>

#define CHECK(status) check((status), #status, __LINE__)

static inline void check(cl_int status, const char* what, int line) {
    if (status == CL_SUCCESS) return;
    fprintf(stderr, "line %d: %s: OpenCL error %d\n", line, what, status);
    exit(1);
}

struct Device {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    char name[128];
};

/* The first GPU of any platform, or else the first device. */
static inline cl_device_id choose_device(void) {
    cl_platform_id platforms[8];
    cl_uint count = 0;
    cl_device_id device = NULL;
    CHECK(clGetPlatformIDs(8, platforms, &count));
    for (cl_uint i = 0; i < count && i < 8; ++i) {
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, &device, NULL) == CL_SUCCESS)
            return device;
    }
    CHECK(clGetDeviceIDs(platforms[0], CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    return device;
}

static inline struct Device open_device(const char* source) {
    struct Device device = {choose_device()};
    cl_int status = CL_SUCCESS;
    CHECK(clGetDeviceInfo(device.id, CL_DEVICE_NAME, sizeof device.name, device.name, NULL));
    device.context = clCreateContext(NULL, 1, &device.id, NULL, NULL, &status);
    CHECK(status);
    device.queue = clCreateCommandQueue(device.context, device.id, 0, &status);
    CHECK(status);
    device.program = clCreateProgramWithSource(device.context, 1, &source, NULL, &status);
    CHECK(status);
    CHECK(clBuildProgram(device.program, 1, &device.id, "", NULL, NULL));
    return device;
}

static inline cl_kernel new_kernel(const struct Device* device, const char* name) {
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(device->program, name, &status);
    CHECK(status);
    return kernel;
}

/* With a copy of `data`, unless that is NULL. */
static inline cl_mem new_buffer(const struct Device* device, size_t size, void* data) {
    cl_int status = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(device->context, data ? CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE,
                                   size, data, &status);
    CHECK(status);
    return buffer;
}

static inline void launch(const struct Device* device, cl_kernel kernel, size_t items,
                          size_t group) {
    CHECK(clEnqueueNDRangeKernel(device->queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL));
}

static inline void close_device(const struct Device* device) {
    CHECK(clReleaseProgram(device->program));
    CHECK(clReleaseCommandQueue(device->queue));
    CHECK(clReleaseContext(device->context));
}

/* The same numbers on every run. */
static inline void fill_with_noise(cl_uint* values, size_t count) {
    cl_uint state = 1;
    for (size_t i = 0; i < count; ++i) values[i] = state = state * 1664525U + 1013904223U;
}
