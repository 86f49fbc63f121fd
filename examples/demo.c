/* Uploads some keys, wrongly at first, and launches a kernel on them. */
#include "common.h"

static cl_mem upload_keys(cl_context context, cl_mem_flags flags, cl_uint* keys, size_t count) {
    return clCreateBuffer(context, flags, count * sizeof *keys, keys, NULL);
}

int main(void) {
    cl_uint keys[20];
    fill_with_noise(keys, 20);
    const struct Device device =
        open_device("kernel void halve(global uint* keys) { keys[get_global_id(0)] /= 2; }");

    /* The mistake: no flag says what to do with the keys. */
    cl_mem buffer = upload_keys(device.context, CL_MEM_READ_WRITE, keys, 20);
    if (buffer == NULL)
        buffer = upload_keys(device.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, keys, 20);

    cl_kernel kernel = new_kernel(&device, "halve");
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    launch(&device, kernel, 20, 4);
    CHECK(clFinish(device.queue));
    printf("launched a kernel on %s\n", device.name);

    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseMemObject(buffer));
    close_device(&device);
    return 0;
}
