/* The program behind this trace: clshim mock --timing -o DIR -- ./app */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <signal.h>

static void completed(cl_event event, cl_int status, void* data) { clReleaseEvent(event); }

static void destroyed(cl_mem buffer, void* data) { raise(SIGKILL); }

int main(void) {
    const char* source = "kernel void twice(global int* data) { data[get_global_id(0)] *= 2; }";
    int data[4] = {1, 2, 3, 4};
    const size_t items = 4;
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    cl_event event = NULL;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "-DONE=1", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "twice", NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof data, data, NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, &event);
    clSetEventCallback(event, CL_COMPLETE, completed, NULL);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 4, sizeof data, data, 0, NULL, NULL);
    clFinish(queue);
    clReleaseKernel(kernel);
    clSetMemObjectDestructorCallback(buffer, destroyed, NULL);
    clReleaseMemObject(buffer);
}
