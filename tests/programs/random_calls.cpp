// random_calls sequence SEED: makes valid calls at random, and prints every result that the
// specification fixes. Any two drivers print the same.
#include <array>
#include <cstring>
#include <random>
#include <utility>

#include "tests/programs/client.hpp"

namespace {

using namespace client;
using Sizes = std::array<std::size_t, 3>;

constexpr std::size_t buffer_size = 4096;
constexpr std::size_t half = buffer_size / 2; // Enough for any device's alignment.

std::mt19937 generator; // NOLINT(cert-msc32-c,cert-msc51-cpp): seeded from the command line.

std::size_t between(std::size_t least, std::size_t most) {
    return least + generator() % (most - least + 1);
}

template <class List>
auto& one_of(List& list) {
    return list[between(0, list.size() - 1)];
}

// Writes take their data from here, as it outlives them.
std::array<char, 4 * buffer_size> noise;
char* some_noise() { return &noise.at(between(0, buffer_size)); }

void print(const char* what, std::size_t value) { std::printf("%s %zu\n", what, value); }
void print(const char* what, std::string_view bytes) {
    print(what, std::hash<std::string_view>()(bytes));
}

std::array<cl_command_queue, 2> queues; // In order, and out of order.
std::array<cl_mem, 3> buffers;
std::array<cl_mem, 3> halves; // The second half of each buffer.
cl_event latest;              // Each command waits for the one before, which fixes the results.

// Gives `enqueue` a queue, and the three parameters that end an enqueueing call.
template <class Enqueue>
void command(const char* what, Enqueue enqueue) {
    cl_event event = nullptr;
    cl_command_queue chosen = one_of(queues);
    OK(enqueue(chosen, 1, &latest, &event));
    OK(clFlush(chosen));
    OK(clReleaseEvent(std::exchange(latest, event)));
    print(what, ask<cl_command_type>(clGetEventInfo, event, CL_EVENT_COMMAND_TYPE));
}

#define COMMAND(function, ...)                                                                     \
    command(#function, [&](auto in, auto... tail) { return function(in, __VA_ARGS__, tail...); })

struct Range {
    cl_mem buffer;
    std::size_t offset;
    std::size_t size;
};

Range any_range(std::size_t index = between(0, 2), std::size_t size = between(1, half)) {
    if (between(0, 1) == 0) return {halves.at(index), between(0, half - size), size};
    return {buffers.at(index), between(0, buffer_size - size), size};
}

// Where a region of at most 16 x 4 x 4 lies, within half a buffer.
struct Box {
    Sizes origin{between(0, 8), between(0, 2), between(0, 2)};
    std::size_t row = between(24, 40);
    std::size_t slice = row * between(6, 8);
};

Sizes any_region() { return {between(1, 16), between(1, 4), between(1, 4)}; }

void write_range() {
    const Range to = any_range();
    COMMAND(clEnqueueWriteBuffer, to.buffer, between(0, 1), to.offset, to.size, some_noise());
}

void read_range() {
    const Range from = any_range();
    std::string bytes(from.size, '\0');
    COMMAND(clEnqueueReadBuffer, from.buffer, CL_FALSE, from.offset, from.size, bytes.data());
    OK(clWaitForEvents(1, &latest));
    print("read", bytes);
}

void copy_range() {
    const std::size_t index = between(0, 2);
    const Range from = any_range(index);
    const Range to = any_range((index + 1) % 3, from.size);
    COMMAND(clEnqueueCopyBuffer, from.buffer, to.buffer, from.offset, to.offset, from.size);
}

void fill_range() {
    const std::size_t unit = std::size_t{1} << between(0, 7);
    const Range to = any_range(between(0, 2), unit * between(1, 16));
    COMMAND(clEnqueueFillBuffer, to.buffer, some_noise(), unit, to.offset / unit * unit, to.size);
}

void map_range() {
    const Range range = any_range();
    char* mapped = nullptr;
    command("map", [&](auto in, auto... tail) {
        cl_int status = CL_SUCCESS;
        mapped = static_cast<char*>(clEnqueueMapBuffer(in, range.buffer, CL_TRUE,
                                                       CL_MAP_READ | CL_MAP_WRITE, range.offset,
                                                       range.size, tail..., &status));
        return status;
    });
    print("mapped", {mapped, range.size});
    std::memcpy(mapped, some_noise(), between(0, range.size));
    COMMAND(clEnqueueUnmapMemObject, range.buffer, mapped);
}

void move_rectangles() {
    const Sizes region = any_region();
    const Box host;
    const Box first;
    const Box second;
    const std::size_t index = between(0, 2);
    cl_mem other = buffers.at((index + 1) % 3);
    COMMAND(clEnqueueWriteBufferRect, halves.at(index), CL_FALSE, first.origin.data(),
            host.origin.data(), region.data(), first.row, first.slice, host.row, host.slice,
            some_noise());
    COMMAND(clEnqueueCopyBufferRect, buffers.at(index), other, first.origin.data(),
            second.origin.data(), region.data(), first.row, first.slice, second.row, second.slice);
    std::string bytes(half, '-');
    COMMAND(clEnqueueReadBufferRect, other, CL_TRUE, first.origin.data(), host.origin.data(),
            region.data(), first.row, first.slice, host.row, host.slice, bytes.data());
    print("rectangle", bytes);
}

void use_images() {
    const std::array<cl_channel_type, 4> types{CL_UNSIGNED_INT8, CL_SIGNED_INT16, CL_UNSIGNED_INT16,
                                               CL_SIGNED_INT32};
    const cl_image_format format{CL_RGBA, one_of(types)};
    const bool flat = between(0, 1) == 0;
    const Sizes extent{between(2, 8), between(2, 4), flat ? 1 : between(2, 4)};
    const cl_mem_object_type type = flat ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_IMAGE3D;
    const cl_image_desc desc{type, extent[0], extent[1], extent[2]};
    cl_mem image =
        clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &desc, some_noise(), nullptr);
    for (const cl_image_info name : {CL_IMAGE_ELEMENT_SIZE, CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT})
        print("image", ask<std::size_t>(clGetImageInfo, image, name));

    Sizes origin{};
    Sizes region{};
    for (int step = 0; step < 4; ++step) {
        for (std::size_t i = 0; i < 3; ++i) {
            origin.at(i) = between(0, extent.at(i) - 1);
            region.at(i) = between(1, extent.at(i) - origin.at(i));
        }
        const cl_uint4 color{{1, 300, 70'000, static_cast<cl_uint>(between(0, 255))}};
        const std::size_t offset = 16 * between(0, 16);
        if (step == 0) COMMAND(clEnqueueFillImage, image, &color, origin.data(), region.data());
        if (step == 1)
            COMMAND(clEnqueueWriteImage, image, CL_FALSE, origin.data(), region.data(), 0, 0,
                    some_noise());
        if (step == 2)
            COMMAND(clEnqueueCopyBufferToImage, one_of(buffers), image, offset, origin.data(),
                    region.data());
        if (step == 3)
            COMMAND(clEnqueueCopyImageToBuffer, image, one_of(buffers), origin.data(),
                    region.data(), offset);
    }
    origin = {};
    std::string bytes(half, '-');
    COMMAND(clEnqueueReadImage, image, CL_TRUE, origin.data(), extent.data(), 0, 0, bytes.data());
    print("pixels", bytes);
    OK(clReleaseMemObject(image));
}

void hold_back() {
    cl_event gate = clCreateUserEvent(context, nullptr);
    command("barrier", [&](auto in, cl_uint, const cl_event* before, cl_event* event) {
        const std::array both{gate, *before};
        return clEnqueueBarrierWithWaitList(in, 2, both.data(), event);
    });
    fill_range();
    copy_range();
    print("held",
          ask<cl_int>(clGetEventInfo, latest, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_RUNNING);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clReleaseEvent(gate));
}

void query_buffer() {
    cl_mem buffer = any_range().buffer;
    for (const cl_mem_info name : {CL_MEM_SIZE, CL_MEM_OFFSET, CL_MEM_FLAGS})
        print("buffer", ask<std::size_t>(clGetMemObjectInfo, buffer, name));
}

void sequence() {
    generator.seed(std::stoul(argument));
    for (char& byte : noise) byte = static_cast<char>(generator());
    queues = {queue, clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                                          nullptr)};
    for (std::size_t i = 0; i < buffers.size(); ++i) {
        buffers.at(i) = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                       buffer_size, some_noise(), nullptr);
        const cl_buffer_region region{half, half};
        halves.at(i) =
            clCreateSubBuffer(buffers.at(i), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
    }
    OK(clEnqueueMarkerWithWaitList(queue, 0, nullptr, &latest));
    OK(clFlush(queue));

    const std::array steps{write_range,     read_range, copy_range, fill_range,  map_range,
                           move_rectangles, use_images, hold_back,  query_buffer};
    for (int i = 0; i < 300; ++i) one_of(steps)();

    OK(clWaitForEvents(1, &latest));
    OK(clReleaseEvent(latest));
    for (cl_mem buffer : halves) OK(clReleaseMemObject(buffer));
    for (cl_mem buffer : buffers) OK(clReleaseMemObject(buffer));
    OK(clReleaseCommandQueue(queues[1]));
}

} // namespace

int main(int argc, char** argv) { return run(argc, argv, {{"sequence", sequence}}); }
