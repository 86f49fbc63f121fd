// Mistakes about what memory objects hold and how they may be used, each with its correct twin.
#include "tests/programs/hazards.hpp"

namespace client {
namespace {

cl_mem half_of(cl_mem buffer, std::size_t half) {
    const cl_buffer_region region{half * 4096, 4096};
    return clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
}

void other_half() {
    const Buffer buffer = create();
    const Event filled = fill(queue, buffer, {}, 0, 128);
    read(queue, buffer, {}, bug() ? 128 : 0, 128);
}

void through_copy() {
    const Buffer source = create(), target = new_buffer(bytes);
    const Event filled = fill(queue, source, {}, 0, 100);
    OK(clEnqueueCopyBuffer(queue, source, target, 0, 50, 200, 0, nullptr, nullptr));
    read(queue, target, {}, bug() ? 150 : 0, bug() ? 100 : 150);
}

void through_sub_buffer() {
    const Buffer whole = create(0, nullptr, 8192), upper = half_of(whole, 1);
    const Event filled = fill(queue, upper);
    read(queue, whole, {}, bug() ? 0 : 4096);
}

void between_rows() {
    const Buffer buffer = create();
    Bytes host{};
    const std::size_t zero[3]{}, region[3]{16, 8, 1}, origin[3]{bug() ? 16U : 0U, 0, 0};
    OK(clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, zero, zero, region, 32, 0, 0, 0, &host, 0,
                                nullptr, nullptr));
    read(queue, buffer); // With its padding.
    OK(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, origin, zero, region, 32, 0, 0, 0, &host, 0,
                               nullptr, nullptr));
}

void image_corner() {
    const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
    const Buffer image = clCreateImage2D(context, 0, &format, 8, 8, 0, nullptr, nullptr);
    Bytes host{};
    const std::size_t zero[3]{}, region[3]{4, 4, 1}, origin[3]{bug() ? 4U : 0U, 0, 0};
    OK(clEnqueueWriteImage(queue, image, CL_TRUE, zero, region, 0, 0, &host, 0, nullptr, nullptr));
    OK(clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, &host, 0, nullptr, nullptr));
}

void mapped_fresh() {
    const Buffer buffer = create();
    unmap(buffer, map(buffer, bug() ? CL_MAP_READ : CL_MAP_READ | CL_MAP_WRITE));
    if (!bug()) read(queue, buffer);
}

void size_in_elements() {
    const Buffer buffer = create();
    const Event filled = fill(queue, buffer, {}, 0, bug() ? bytes / 4 : bytes);
    read(queue, buffer);
}

void run_copier(cl_mem in, cl_mem out) {
    launch(queue, Kernel(copier(in, out)));
    OK(clFinish(queue));
}

void no_upload() { run_copier(Buffer(bug() ? create() : new_buffer(bytes)), Buffer(create())); }

void kernel_results() {
    const Buffer in = new_buffer(bytes), out = create(), copy = create();
    run_copier(in, out);
    OK(clEnqueueCopyBuffer(queue, out, copy, 0, 0, bytes, 0, nullptr, nullptr));
    for (int i = 0; i < 2; ++i) read(queue, bug() ? copy : in);
}

void svm_results() {
    const Buffer in = new_buffer(bytes);
    const Kernel kernel = copier(in, in);
    void* shared = clSVMAlloc(context, CL_MEM_READ_WRITE, bytes, 0);
    OK(clSetKernelArgSVMPointer(kernel, 1, shared));
    launch(queue, kernel);
    OK(clEnqueueSVMMap(queue, CL_TRUE, bug() ? CL_MAP_READ : CL_MAP_WRITE, shared, bytes, 0,
                       nullptr, nullptr));
    OK(clEnqueueSVMUnmap(queue, shared, 0, nullptr, nullptr));
    OK(clFinish(queue));
    clSVMFree(context, shared);
}

void copy_between(cl_mem_flags in, cl_mem_flags out) {
    Bytes host{};
    run_copier(Buffer(create(in | CL_MEM_COPY_HOST_PTR, &host)), Buffer(create(out)));
}

void read_only_output() { copy_between(CL_MEM_READ_ONLY, bug() ? CL_MEM_READ_ONLY : 0); }
void write_only_input() { copy_between(bug() ? CL_MEM_WRITE_ONLY : 0, CL_MEM_WRITE_ONLY); }

void released_argument() {
    const Buffer in = new_buffer(bytes), spare = create();
    const Kernel kernel = copier(in, Buffer(create()));
    cl_mem out = spare;
    if (!bug()) OK(clSetKernelArg(kernel, 1, sizeof out, &out));
    const cl_int status = clEnqueueTask(queue, kernel, 0, nullptr, nullptr);
    REQUIRE((status != CL_SUCCESS) == bug());
    OK(clFinish(queue));
}

void fill_mapped() {
    const Buffer buffer = new_buffer(bytes);
    char* mapped = map(buffer, CL_MAP_READ, 0, 128);
    read(queue, buffer);
    const Event filled = fill(queue, buffer, {}, bug() ? 127 : 128, 128);
    unmap(buffer, mapped);
}

void parent_mapped() {
    const Buffer whole = new_buffer(8192), part = half_of(whole, bug() ? 0 : 1), out = create();
    char* mapped = map(whole, CL_MAP_WRITE);
    run_copier(part, out);
    unmap(whole, mapped);
}

void unmapped_behind_a_user_event() {
    const Buffer buffer = new_buffer(bytes);
    const Queue other = new_queue();
    char* mapped = map(buffer, CL_MAP_WRITE);
    const Event go = user_event(), filled = fill(other, buffer, {go});
    if (!bug()) unmap(buffer, mapped);
    OK(clSetUserEventStatus(go, CL_COMPLETE));
    wait(filled);
    if (bug()) unmap(buffer, mapped);
}

void mapped_twice() {
    const Buffer buffer = new_buffer(bytes);
    char* first = map(buffer, CL_MAP_READ);
    char* second = map(buffer, CL_MAP_READ, 128, 64);
    OK(clRetainMemObject(buffer));
    OK(clReleaseMemObject(buffer));
    unmap(buffer, first);
    if (!bug()) unmap(buffer, second);
}

} // namespace
} // namespace client

int main(int argc, char** argv) {
    return client::run(argc, argv,
                       {SCENARIO(other_half), SCENARIO(through_copy), SCENARIO(through_sub_buffer),
                        SCENARIO(between_rows), SCENARIO(image_corner), SCENARIO(mapped_fresh),
                        SCENARIO(size_in_elements), SCENARIO(no_upload), SCENARIO(kernel_results),
                        SCENARIO(svm_results), SCENARIO(read_only_output),
                        SCENARIO(write_only_input), SCENARIO(released_argument),
                        SCENARIO(fill_mapped), SCENARIO(parent_mapped),
                        SCENARIO(unmapped_behind_a_user_event), SCENARIO(mapped_twice)});
}
