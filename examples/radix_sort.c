/* Sorts 32-bit keys in eight passes over two swapped buffers, and checks them on the host. */
#include <string.h>

#include "common.h"

enum { ITEMS = 256, COUNT = ITEMS * 64, DIGITS = 16, GROUP = 64 };

/* Each work-item owns a run of keys, and one counter for each digit. */
static const char* const source =
    "#define RUN 64\n"
    "#define COUNTER(key) counts[(key >> shift & 15) * get_global_size(0) + get_global_id(0)]\n"
    "kernel void count(global const uint* keys, global uint* counts, uint shift) {\n"
    "    for (uint digit = 0; digit < 16; ++digit) COUNTER(digit << shift) = 0;\n"
    "    for (uint i = 0; i < RUN; ++i) ++COUNTER(keys[get_global_id(0) * RUN + i]);\n"
    "}\n"
    "kernel void scan(global uint* counts, uint length) {\n"
    "    for (uint i = 0, total = 0; i < length; ++i) {\n"
    "        uint here = counts[i];\n"
    "        counts[i] = total;\n"
    "        total += here;\n"
    "    }\n"
    "}\n"
    "kernel void scatter(global const uint* keys, global uint* counts, uint shift,\n"
    "                    global uint* sorted) {\n"
    "    for (uint i = 0; i < RUN; ++i) {\n"
    "        uint key = keys[get_global_id(0) * RUN + i];\n"
    "        sorted[COUNTER(key)++] = key;\n"
    "    }\n"
    "}\n";

static int compare_keys(const void* a, const void* b) {
    return (*(const cl_uint*)a > *(const cl_uint*)b) - (*(const cl_uint*)a < *(const cl_uint*)b);
}

static void set_pass(cl_kernel kernel, cl_mem keys, cl_mem counts, cl_uint shift) {
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &keys));
    CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &counts));
    CHECK(clSetKernelArg(kernel, 2, sizeof shift, &shift));
}

int main(void) {
    static cl_uint keys[COUNT];
    static cl_uint sorted[COUNT];
    fill_with_noise(keys, COUNT);

    const struct Device device = open_device(source);
    cl_kernel count = new_kernel(&device, "count");
    cl_kernel scan = new_kernel(&device, "scan");
    cl_kernel scatter = new_kernel(&device, "scatter");
    const cl_uint counters = ITEMS * DIGITS;
    cl_mem counts = new_buffer(&device, counters * sizeof(cl_uint), NULL);
    cl_mem buffers[2] = {new_buffer(&device, sizeof keys, keys),
                         new_buffer(&device, sizeof keys, NULL)};
    CHECK(clSetKernelArg(scan, 0, sizeof(cl_mem), &counts));
    CHECK(clSetKernelArg(scan, 1, sizeof counters, &counters));
    for (cl_uint pass = 0; pass < 8; ++pass) {
        set_pass(count, buffers[pass % 2], counts, 4 * pass);
        launch(&device, count, ITEMS, GROUP);
        launch(&device, scan, 1, 1);
        set_pass(scatter, buffers[pass % 2], counts, 4 * pass);
        CHECK(clSetKernelArg(scatter, 3, sizeof(cl_mem), &buffers[1 - pass % 2]));
        launch(&device, scatter, ITEMS, GROUP);
    }
    CHECK(clEnqueueReadBuffer(device.queue, buffers[0], CL_TRUE, 0, sizeof sorted, sorted, 0, NULL,
                              NULL));
    qsort(keys, COUNT, sizeof *keys, compare_keys);
    const int wrong = memcmp(keys, sorted, sizeof keys) != 0;
    printf("%s: the order of %d keys is %s\n", device.name, COUNT, wrong ? "wrong" : "correct");

    CHECK(clReleaseMemObject(buffers[0]));
    CHECK(clReleaseMemObject(buffers[1]));
    CHECK(clReleaseMemObject(counts));
    CHECK(clReleaseKernel(count));
    CHECK(clReleaseKernel(scan));
    CHECK(clReleaseKernel(scatter));
    close_device(&device);
    return wrong;
}
