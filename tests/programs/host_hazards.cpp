// Mistakes about host memory, each with its correct twin.
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <memory>
#include <thread>

#include "tests/programs/hazards.hpp"

namespace client {
namespace {

void write_from(cl_mem buffer, const void* host, cl_bool blocking, std::size_t size = bytes) {
    OK(clEnqueueWriteBuffer(queue, buffer, blocking, 0, size, host, 0, nullptr, nullptr));
}

void read_into(cl_mem buffer, void* host, cl_bool blocking) {
    OK(clEnqueueReadBuffer(queue, buffer, blocking, 0, bytes, host, 0, nullptr, nullptr));
}

char* new_pages(std::size_t size) {
    return static_cast<char*>(
        mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

void one_array_twice() {
    std::vector<char> host(2 * bytes);
    const Buffer first = create(CL_MEM_USE_HOST_PTR, host.data());
    const Buffer second = create(CL_MEM_USE_HOST_PTR, &host[bytes / 2]);
    read(queue, first);
    read(queue, second);
    if (bug()) wait(Event(fill(queue, second)));
}

void replaced_on_one_array() {
    std::vector<char> host(bytes);
    const Buffer old = create(CL_MEM_USE_HOST_PTR, host.data());
    wait(Event(fill(queue, old)));
    const Buffer replacement = create(CL_MEM_USE_HOST_PTR, host.data());
    wait(Event(fill(queue, replacement)));
    if (bug()) read(queue, old);
}

void address_of_vector() {
    std::vector<char> host(1024);
    write_from(Buffer(create(0, nullptr, 1024)), bug() ? static_cast<void*>(&host) : host.data(),
               CL_TRUE, 1024);
}

void past_the_pages() {
    constexpr std::size_t size = 1 << 20;
    const Buffer buffer = create(0, nullptr, size);
    char* host = new_pages(size);
    if (bug()) mprotect(host + size / 2, size / 2, PROT_NONE);
    write_from(buffer, host, CL_TRUE, size);
}

void one_byte_short() {
    const auto host = std::make_unique<char[]>(bug() ? bytes - 1 : bytes);
    write_from(Buffer(create()), host.get(), CL_TRUE);
}

void inside_a_large_block() {
    constexpr std::size_t size = 3 << 20;
    char* host = static_cast<char*>(std::aligned_alloc(64, size));
    write_from(Buffer(create()), host + size - bytes + (bug() ? 1 : 0), CL_TRUE);
    std::free(host);
}

// The last row needs no padding.
void image_rows() {
    const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
    const Buffer image = clCreateImage2D(context, 0, &format, 4, 4, 0, nullptr, nullptr);
    void* host = std::calloc(3 * 32 + (bug() ? 12 : 16), 1);
    const std::size_t zero[3]{}, region[3]{4, 4, 1};
    OK(clEnqueueWriteImage(queue, image, CL_TRUE, zero, region, 32, 0, host, 0, nullptr, nullptr));
    std::free(host);
}

void already_freed() {
    const Buffer buffer = create();
    constexpr std::size_t rare_size = 904;
    std::vector<char> host(rare_size);
    const char* data = host.data();
    if (bug()) std::vector<char>().swap(host);
    write_from(buffer, data, CL_TRUE);
}

void vector_grows() {
    std::vector<char> host(bytes);
    if (!bug()) host.reserve(1 << 16);
    const Buffer buffer = create(CL_MEM_USE_HOST_PTR, host.data());
    host.resize(1 << 16);
    read(queue, buffer);
}

void source_reallocated() {
    const Buffer buffer = create();
    void* host = std::calloc(bytes, 1);
    write_from(buffer, host, bug() ? CL_FALSE : CL_TRUE);
    std::free(std::realloc(host, 1 << 22));
    OK(clFinish(queue));
}

void source_unmapped() {
    const Buffer buffer = create();
    char* host = new_pages(8192);
    write_from(buffer, host, CL_FALSE);
    munmap(host + (bug() ? 0 : 4096), 4096);
    OK(clFinish(queue));
}

void freed_after_release() {
    std::vector<char> host(bytes);
    const Event filled = fill(queue, Buffer(create(CL_MEM_USE_HOST_PTR, host.data())));
    if (!bug()) wait(filled);
}

void freed_by_destructor_callback() {
    void* host = std::calloc(bytes, 1);
    const Buffer buffer = create(CL_MEM_USE_HOST_PTR, host);
    const Event filled = fill(queue, buffer);
    if (bug()) return std::free(host);
    OK(clSetMemObjectDestructorCallback(
        buffer, [](cl_mem, void* data) { std::free(data); }, host));
}

void freed_before_release() {
    std::vector<char> host(bytes);
    const Buffer buffer = create(CL_MEM_USE_HOST_PTR, host.data());
    read(queue, buffer);
    if (bug()) std::vector<char>().swap(host);
}

cl_mem buffer_on_local() {
    Bytes local{};
    cl_mem buffer = create(CL_MEM_USE_HOST_PTR, &local);
    std::thread([&] { read(queue, buffer); }).join();
    read(queue, buffer);
    return buffer;
}

void storage_out_of_scope() {
    const Buffer buffer = buffer_on_local();
    if (bug()) read(queue, buffer);
}

void upload_local(cl_mem buffer) {
    const Bytes local{};
    write_from(buffer, &local, CL_FALSE);
    if (!bug()) OK(clFinish(queue));
}

void source_out_of_scope() {
    const Buffer buffer = create();
    upload_local(buffer);
    OK(clFinish(queue));
}

void staging_reused() {
    const Buffer buffer = create();
    std::vector<char> staging(bytes);
    for (char round = 0; round < 3; ++round) {
        staging.back() = round;
        write_from(buffer, staging.data(), CL_FALSE);
        if (!bug()) read(queue, buffer);
    }
    OK(clFinish(queue));
}

// Commands of the same queue may change a write's source; the host may not.
void round_trip() {
    const Buffer first = create(), second = new_buffer(bytes);
    std::vector<char> host(bytes, 1);
    write_from(first, host.data(), CL_FALSE);
    if (bug()) {
        host[0] = 2;
    } else {
        read_into(second, host.data(), CL_FALSE);
        write_from(first, host.data(), CL_FALSE);
    }
    OK(clFinish(queue));
}

void filled_behind_a_user_event() {
    const Buffer buffer = create();
    std::vector<char> host(bytes);
    const Event go = user_event();
    const Events gate{go};
    OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, bytes, host.data(), 1, gate.data(),
                            nullptr));
    host[0] = 1;
    OK(clSetUserEventStatus(go, CL_COMPLETE));
    if (bug()) host[0] = 2;
    OK(clFinish(queue));
}

void storage_changed_directly() {
    std::vector<char> host(bytes);
    const Buffer buffer = create(CL_MEM_USE_HOST_PTR, host.data());
    char* mapped = map(buffer, CL_MAP_WRITE);
    mapped[0] = 1;
    unmap(buffer, mapped);
    read(queue, buffer);
    host[0] = 2;
    if (!bug()) write_from(buffer, host.data(), CL_TRUE);
    read(queue, buffer);
}

void read_map_changed() {
    const Buffer buffer = new_buffer(bytes), other = create();
    auto* mapped = static_cast<char*>(clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_READ, 0,
                                                         bytes, 0, nullptr, nullptr, nullptr));
    write_from(other, mapped, CL_FALSE);
    OK(clFinish(queue));
    if (bug()) ++mapped[bytes - 1];
    unmap(buffer, mapped);
}

// Correct: the allocator is used from several threads and across fork while memory is watched.
void busy_allocator() {
    const Buffer buffer = create();
    const auto churn = [&] {
        for (std::size_t size = bytes; size < 1 << 22; size += size / 16) {
            const std::vector<char> host(size);
            write_from(buffer, &host[size - bytes], CL_FALSE);
            OK(clFinish(queue));
        }
    };
    std::array threads{std::thread(churn), std::thread(churn), std::thread(churn)};
    for (int i = 0; i < 20; ++i) {
        const pid_t child = fork();
        if (child == 0) _exit(std::vector<char>(1000).back());
        int status = -1;
        REQUIRE(waitpid(child, &status, 0) == child && status == 0);
    }
    for (std::thread& thread : threads) thread.join();
}

} // namespace
} // namespace client

int main(int argc, char** argv) {
    return client::run(argc, argv,
                       {SCENARIO(one_array_twice),
                        SCENARIO(replaced_on_one_array),
                        SCENARIO(address_of_vector),
                        SCENARIO(past_the_pages),
                        SCENARIO(one_byte_short),
                        SCENARIO(inside_a_large_block),
                        SCENARIO(image_rows),
                        SCENARIO(already_freed),
                        SCENARIO(vector_grows),
                        SCENARIO(source_reallocated),
                        SCENARIO(source_unmapped),
                        SCENARIO(freed_after_release),
                        SCENARIO(freed_by_destructor_callback),
                        SCENARIO(freed_before_release),
                        SCENARIO(storage_out_of_scope),
                        SCENARIO(source_out_of_scope),
                        SCENARIO(staging_reused),
                        SCENARIO(round_trip),
                        SCENARIO(filled_behind_a_user_event),
                        SCENARIO(storage_changed_directly),
                        SCENARIO(read_map_changed),
                        SCENARIO(busy_allocator)});
}
