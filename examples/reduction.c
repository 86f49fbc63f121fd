/* Sums an array in several passes, and checks the sum on the host. */
#include "common.h"

enum { COUNT = 100000, GROUP = 64 };

static const char* const source =
    "kernel void sum(global const uint* in, global uint* out, local uint* partial, uint count) {\n"
    "    uint item = get_local_id(0);\n"
    "    partial[item] = get_global_id(0) < count ? in[get_global_id(0)] : 0;\n"
    "    for (uint half_ = get_local_size(0) / 2; half_ > 0; half_ /= 2) {\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "        if (item < half_) partial[item] += partial[item + half_];\n"
    "    }\n"
    "    if (item == 0) out[get_group_id(0)] = partial[0];\n"
    "}\n";

int main(void) {
    static cl_uint values[COUNT];
    fill_with_noise(values, COUNT);
    cl_uint expected = 0;
    for (size_t i = 0; i < COUNT; ++i) expected += values[i];

    const struct Device device = open_device(source);
    cl_kernel kernel = new_kernel(&device, "sum");
    cl_mem buffers[2] = {new_buffer(&device, sizeof values, values),
                         new_buffer(&device, sizeof values, NULL)};
    int in = 0;
    for (cl_uint count = COUNT; count > 1; in = !in) {
        const cl_uint groups = (count + GROUP - 1) / GROUP;
        CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffers[in]));
        CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffers[!in]));
        CHECK(clSetKernelArg(kernel, 2, GROUP * sizeof(cl_uint), NULL));
        CHECK(clSetKernelArg(kernel, 3, sizeof count, &count));
        launch(&device, kernel, (size_t)groups * GROUP, GROUP);
        count = groups;
    }
    cl_uint sum = 0;
    CHECK(clEnqueueReadBuffer(device.queue, buffers[in], CL_TRUE, 0, sizeof sum, &sum, 0, NULL,
                              NULL));
    printf("%s: the sum is %u, which is %s\n", device.name, sum,
           sum == expected ? "correct" : "wrong");

    CHECK(clReleaseMemObject(buffers[0]));
    CHECK(clReleaseMemObject(buffers[1]));
    CHECK(clReleaseKernel(kernel));
    close_device(&device);
    return sum != expected;
}
