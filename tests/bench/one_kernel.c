/* A whole process that builds one kernel, launches it and exits. */
#include "examples/common.h"

int main(void) {
    const struct Device device =
        open_device("kernel void k(global int* out) { out[get_global_id(0)] = 7; }");
    cl_kernel kernel = new_kernel(&device, "k");
    cl_mem buffer = new_buffer(&device, 64 * sizeof(cl_int), NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    launch(&device, kernel, 64, 8);
    CHECK(clFinish(device.queue));
    CHECK(clReleaseMemObject(buffer));
    CHECK(clReleaseKernel(kernel));
    close_device(&device);
    return 0;
}
