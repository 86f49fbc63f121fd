/* With no argument: a program with one ignored error, one leak on an error path and one crash.
 * With "probe": prints the status of each step. With "hang": waits for ever after a failure. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static int host[256];

static void on_event(cl_event event, cl_int status, void* seen) {
    (void)event;
    *(_Atomic int*)seen = status;
}

static void probe_build(void) {
    const char* source = "kernel void k() {}";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    printf("build=%d ", clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_build_status built = 0;
    char log[4096] = "";
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof built, &built, NULL);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    printf("built=%d log=%.6s ", built, log);
    clReleaseProgram(program);
}

static void probe_commands(cl_mem buffer) {
    cl_event event = NULL;
    cl_int status = clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 8, host, 0, NULL, &event);
    printf("write=%d ", status);
    if (status == CL_SUCCESS) {
        static _Atomic int seen = 1;
        clSetEventCallback(event, CL_COMPLETE, on_event, (void*)&seen);
        printf("wait=%d ", clWaitForEvents(1, &event));
        while (seen == 1) usleep(100);
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
        printf("event=%d callback=%d ", status, seen);
        printf("read=%d ",
               clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 8, host, 1, &event, NULL));
        clReleaseEvent(event);
    }
    cl_bool available = CL_FALSE;
    clGetDeviceInfo(device, CL_DEVICE_AVAILABLE, sizeof available, &available, NULL);
    printf("finish=%d available=%u\n", clFinish(queue), available);
}

static int probe(void) {
    cl_int statuses[3];
    cl_mem first = clCreateBuffer(context, 0, 1024, NULL, &statuses[0]);
    cl_mem second = clCreateBuffer(context, 0, 1024, NULL, &statuses[1]);
    if (first) clReleaseMemObject(first);
    cl_mem third = clCreateBuffer(context, 0, 1024, NULL, &statuses[2]);
    printf("buffers=%d,%d,%d ", statuses[0], statuses[1], statuses[2]);
    probe_build();
    probe_commands(third);
    if (second) clReleaseMemObject(second);
    if (third) clReleaseMemObject(third);
    return 0;
}

static int flawed(void) {
    cl_int status;
    cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof host, host, &status);
    if (status != CL_SUCCESS) return 1;
    cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof host, host, &status);
    if (status != CL_SUCCESS) return 1; /* It forgets the first buffer. */
    clEnqueueCopyBuffer(queue, in, out, 0, 0, sizeof host, 0, NULL, NULL);
    int* mapped = clEnqueueMapBuffer(queue, out, CL_TRUE, CL_MAP_READ, 0, 8, 0, NULL, NULL, NULL);
    printf("%d\n", *mapped);
    status = clEnqueueUnmapMemObject(queue, out, mapped, 0, NULL, NULL);
    if (status == CL_SUCCESS) status = clFinish(queue);
    clReleaseMemObject(in);
    clReleaseMemObject(out);
    return status != CL_SUCCESS;
}

static int hang(void) {
    if (clFlush(queue) != CL_SUCCESS) pause();
    return 0;
}

int main(int argc, char** argv) {
    cl_platform_id platform;
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS) return 1;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS) return 1;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    if (context == NULL) return 1;
    queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    int result = 1;
    if (queue != NULL) {
        result = argc < 2 ? flawed() : strcmp(argv[1], "probe") == 0 ? probe() : hang();
        clReleaseCommandQueue(queue);
    }
    clReleaseContext(context);
    return result;
}
