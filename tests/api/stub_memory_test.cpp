#include <cstdint>
#include <cstring>

#include "tests/api/stub_fixture.hpp"

namespace clshim::test {
namespace {

using StubMemory = StubTest;

TEST_F(StubMemory, ASubBufferSharesItsParentsBytes) {
    cl_mem whole = new_buffer(256);
    const cl_buffer_region region{128, 4};
    cl_mem part = own(clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status));
    ASSERT_CL(clEnqueueWriteBuffer(queue, part, CL_TRUE, 1, 2, "ab", 0, nullptr, nullptr));
    Bytes expected(256);
    std::memcpy(&expected[129], "ab", 2);
    EXPECT_EQ(read(whole), expected);
    EXPECT_EQ(ask<cl_mem>(clGetMemObjectInfo, part, CL_MEM_ASSOCIATED_MEMOBJECT), whole);
    EXPECT_EQ(ask<std::size_t>(clGetMemObjectInfo, part, CL_MEM_OFFSET), 128U);
}

TEST_F(StubMemory, ARectangleKeepsTheGapsOnBothSides) {
    const Sizes buffer_origin{1, 1, 0};
    const Sizes host_origin{1, 0, 0};
    const Sizes region{2, 2, 2};
    Bytes host(12, 99);
    ASSERT_CL(clEnqueueReadBufferRect(queue, buffer_of(counting(32)), CL_TRUE, buffer_origin.data(),
                                      host_origin.data(), region.data(), 4, 16, 3, 6, host.data(),
                                      0, nullptr, nullptr));
    EXPECT_EQ(host, (Bytes{99, 5, 6, 99, 9, 10, 99, 21, 22, 99, 25, 26}));
}

TEST_F(StubMemory, AFillRepeatsEverySizeOfPatternAndStopsAtItsEnd) {
    for (std::size_t size = 1; size <= 128; size *= 2) {
        const std::size_t length = 70'016;
        cl_mem buffer = new_buffer(length + 256);
        const Bytes pattern = counting(size + 1);
        ASSERT_CL(clEnqueueFillBuffer(queue, buffer, &pattern[1], size, 128, length, 0, nullptr,
                                      nullptr));
        Bytes expected(length + 256);
        for (std::size_t i = 0; i < length; ++i) expected[128 + i] = pattern[1 + i % size];
        EXPECT_TRUE(read(buffer) == expected) << size;
    }
}

TEST_F(StubMemory, AHugeFillKeepsItsPatternInStep) {
    const std::size_t length = (std::size_t{16} << 20) + 40;
    cl_mem buffer = new_buffer(length + 16);
    ASSERT_CL(clEnqueueFillBuffer(queue, buffer, "abcdefgh", 8, 8, length, 0, nullptr, nullptr));
    Bytes expected(length + 16);
    for (std::size_t at = 8; at <= length; at += 8) std::memcpy(&expected[at], "abcdefgh", 8);
    EXPECT_TRUE(read(buffer) == expected);
}

TEST_F(StubMemory, AWaitingFillHasItsOwnCopyOfThePattern) {
    cl_mem buffer = new_buffer(2);
    cl_event gate = new_user_event();
    unsigned char pattern = 7;
    ASSERT_CL(clEnqueueFillBuffer(queue, buffer, &pattern, 1, 0, 2, 1, &gate, nullptr));
    pattern = 8;
    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_EQ(read(buffer), (Bytes{7, 7}));
}

TEST_F(StubMemory, ClearingAWrittenBufferClearsIt) {
    cl_mem buffer = buffer_of({1, 2, 3});
    const char zero = 0;
    ASSERT_CL(clEnqueueFillBuffer(queue, buffer, &zero, 1, 1, 2, 0, nullptr, nullptr));
    EXPECT_EQ(read(buffer), (Bytes{1, 0, 0}));
}

TEST_F(StubMemory, AMapOfAHostPointerBufferPointsIntoTheHostsArray) {
    Bytes host = counting(8);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 8, host.data(), &status);
    ASSERT_CL(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 4, 1, "x", 0, nullptr, nullptr));
    void* mapped =
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 4, 2, 0, nullptr, nullptr, &status);
    EXPECT_EQ(mapped, &host[4]);
    EXPECT_EQ(host[4], 'x');
    EXPECT_EQ(ask<cl_uint>(clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 1U);
    ASSERT_CL(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr));
    EXPECT_EQ(ask<cl_uint>(clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 0U);
    ASSERT_CL(clFinish(queue));
    ASSERT_CL(clReleaseMemObject(buffer));
}

TEST_F(StubMemory, DestructorsRunInReverseOnceNoCommandNeedsTheBuffer) {
    static std::string order;
    order.clear();
    cl_mem buffer = clCreateBuffer(context, 0, 4, nullptr, &status);
    std::string names = "abc";
    for (char& name : names) {
        ASSERT_CL(clSetMemObjectDestructorCallback(
            buffer, [](cl_mem, void* data) { order += *static_cast<char*>(data); }, &name));
    }
    cl_event gate = new_user_event();
    ASSERT_CL(clEnqueueFillBuffer(queue, buffer, "x", 1, 0, 4, 1, &gate, nullptr));
    ASSERT_CL(clReleaseMemObject(buffer));
    EXPECT_EQ(order, "");
    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    ASSERT_CL(clFinish(queue));
    EXPECT_EQ(order, "cba");
}

TEST_F(StubMemory, SharedVirtualMemoryIsFilledCopiedAndFreed) {
    auto* shared = static_cast<unsigned char*>(clSVMAlloc(context, CL_MEM_READ_WRITE, 4, 128));
    ASSERT_NE(shared, nullptr);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(shared) % 128, 0U);
    const cl_uchar2 pattern{{1, 2}};
    ASSERT_CL(clEnqueueSVMMemFill(queue, shared, &pattern, 2, 4, 0, nullptr, nullptr));
    Bytes host(3);
    ASSERT_CL(clEnqueueSVMMemcpy(queue, CL_TRUE, host.data(), shared + 1, 3, 0, nullptr, nullptr));
    EXPECT_EQ(host, (Bytes{2, 1, 2}));

    const auto free_it = [](cl_command_queue, cl_uint count, void** pointers, void* data) {
        auto* owner = static_cast<cl_context*>(data);
        if (count == 1) clSVMFree(std::exchange(*owner, nullptr), pointers[0]);
    };
    cl_context owner = context;
    void* pointer = shared;
    ASSERT_CL(clEnqueueSVMFree(queue, 1, &pointer, free_it, &owner, 0, nullptr, nullptr));
    ASSERT_CL(clFinish(queue));
    EXPECT_EQ(owner, nullptr);
}

TEST_F(StubMemory, PipesAndSamplersKnowHowTheyWereMade) {
    cl_mem pipe = own(clCreatePipe(context, 0, 16, 5, nullptr, &status));
    EXPECT_EQ(ask<cl_uint>(clGetPipeInfo, pipe, CL_PIPE_PACKET_SIZE), 16U);
    EXPECT_EQ(ask<cl_uint>(clGetPipeInfo, pipe, CL_PIPE_MAX_PACKETS), 5U);
    const std::vector<cl_sampler_properties> given{CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0};
    cl_sampler sampler = own(clCreateSamplerWithProperties(context, given.data(), &status));
    EXPECT_EQ(ask<cl_int>(clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE), CL_FILTER_LINEAR);
    EXPECT_EQ(ask_list<cl_sampler_properties>(clGetSamplerInfo, sampler, CL_SAMPLER_PROPERTIES),
              given);
}

class StubImage : public StubTest {
protected:
    cl_mem new_image(cl_image_format format, cl_image_desc desc, void* host = nullptr) {
        const cl_mem_flags flags = CL_MEM_READ_ONLY | (host != nullptr ? CL_MEM_COPY_HOST_PTR : 0);
        cl_mem image = own(clCreateImage(context, flags, &format, &desc, host, &status));
        EXPECT_EQ(status, CL_SUCCESS);
        return image;
    }
    Bytes pixels(cl_mem image, Sizes origin, Sizes region) {
        Bytes bytes(region[0] * region[1] * region[2] *
                    ask<std::size_t>(clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE));
        EXPECT_EQ(clEnqueueReadImage(queue, image, CL_TRUE, origin.data(), region.data(), 0, 0,
                                     bytes.data(), 0, nullptr, nullptr),
                  CL_SUCCESS);
        return bytes;
    }
    template <class T>
    Bytes filled(cl_image_format format, std::array<T, 4> color) {
        cl_mem image = new_image(format, {CL_MEM_OBJECT_IMAGE2D, 3, 2});
        const Sizes origin{};
        const Sizes region{3, 2, 1};
        EXPECT_EQ(clEnqueueFillImage(queue, image, color.data(), origin.data(), region.data(), 0,
                                     nullptr, nullptr),
                  CL_SUCCESS);
        return pixels(image, {2, 1, 0}, {1, 1, 1});
    }

    static constexpr cl_image_format one_byte{CL_R, CL_UNSIGNED_INT8};
};

TEST_F(StubImage, AFillConvertsAsWriteImageDoes) {
    EXPECT_EQ(filled<float>({CL_RGBA, CL_UNORM_INT8}, {0.5, 2, -1, 0.2}), (Bytes{128, 255, 0, 51}));
    EXPECT_EQ(filled<float>({CL_BGRA, CL_UNORM_INT8}, {1, 0, 0, 0.2}), (Bytes{0, 0, 255, 51}));
    EXPECT_EQ(filled<float>({CL_sRGBA, CL_UNORM_INT8}, {0.5, 0, 1, 0.5}),
              (Bytes{188, 0, 255, 128}));
    EXPECT_EQ(filled<float>({CL_A, CL_SNORM_INT16}, {0, 0, 0, -1}), (Bytes{0x01, 0x80}));
    EXPECT_EQ(filled<float>({CL_RG, CL_HALF_FLOAT}, {1, -2}), (Bytes{0, 0x3C, 0, 0xC0}));
    EXPECT_EQ(filled<float>({CL_DEPTH, CL_FLOAT}, {1}), (Bytes{0, 0, 0x80, 0x3F}));
    EXPECT_EQ(filled<int>({CL_ARGB, CL_SIGNED_INT8}, {300, -300, -1, 4}),
              (Bytes{4, 127, 128, 255}));
    EXPECT_EQ(filled<unsigned>({CL_R, CL_UNSIGNED_INT16}, {70'000}), (Bytes{255, 255}));
}

TEST_F(StubImage, TheHostsPitchesAreFollowed) {
    Bytes host = counting(32);
    cl_mem volume = new_image(one_byte, {CL_MEM_OBJECT_IMAGE3D, 2, 2, 2, 0, 4, 16}, host.data());
    EXPECT_EQ(pixels(volume, {}, {2, 2, 2}), (Bytes{0, 1, 4, 5, 16, 17, 20, 21}));
    cl_mem lines =
        new_image(one_byte, {CL_MEM_OBJECT_IMAGE1D_ARRAY, 2, 0, 0, 3, 4, 8}, host.data());
    EXPECT_EQ(pixels(lines, {0, 1, 0}, {2, 2, 1}), (Bytes{8, 9, 16, 17}));
    EXPECT_EQ(ask<std::size_t>(clGetImageInfo, lines, CL_IMAGE_ARRAY_SIZE), 3U);
    EXPECT_EQ(ask<std::size_t>(clGetImageInfo, lines, CL_IMAGE_HEIGHT), 0U);
}

TEST_F(StubImage, AnImageOfABufferShowsItsBytes) {
    cl_image_desc desc{CL_MEM_OBJECT_IMAGE2D, 2, 2, 0, 0, 16};
    desc.buffer = buffer_of(counting(32));
    cl_mem image = new_image(one_byte, desc);
    EXPECT_EQ(pixels(image, {}, {2, 2, 1}), (Bytes{0, 1, 16, 17}));
    EXPECT_EQ(ask<cl_mem>(clGetImageInfo, image, CL_IMAGE_BUFFER), desc.buffer);
}

TEST_F(StubImage, AMapGivesItsPitches) {
    Bytes host = counting(24);
    cl_mem image = new_image(one_byte, {CL_MEM_OBJECT_IMAGE2D_ARRAY, 4, 3, 0, 2}, host.data());
    const Sizes origin{1, 1, 0};
    const Sizes region{2, 2, 2};
    std::size_t row = 0;
    std::size_t slice = 0;
    auto* mapped = static_cast<unsigned char*>(
        clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_READ, origin.data(), region.data(), &row,
                          &slice, 0, nullptr, nullptr, &status));
    ASSERT_CL(status);
    EXPECT_EQ(mapped[slice + row + 1], 22);
    ASSERT_CL(clEnqueueUnmapMemObject(queue, image, mapped, 0, nullptr, nullptr));
}

} // namespace
} // namespace clshim::test
