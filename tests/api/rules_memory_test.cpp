#include "tests/api/rules_fixture.hpp"

namespace clshim::test {
namespace {

using MemoryRules = RuleTest;

TEST_F(MemoryRules, TheMessageForAnUnusedHostPointer) {
    twins("buffer-host-ptr-unused", CL_INVALID_HOST_PTR,
          [&](bool bug) {
              return made(clCreateBuffer(context,
                                         CL_MEM_READ_WRITE | (bug ? 0 : CL_MEM_COPY_HOST_PTR), 80,
                                         host.data(), &status));
          },
          {"clshim: error: clCreateBuffer was given a host_ptr that its flags do not use "
           "[buffer-host-ptr-unused]\n"
           "  flags is CL_MEM_READ_WRITE, with neither CL_MEM_COPY_HOST_PTR nor "
           "CL_MEM_USE_HOST_PTR,\n"
           "  so the call fails with CL_INVALID_HOST_PTR.\n"
           "  fix: add CL_MEM_COPY_HOST_PTR to upload the 80 bytes, or pass NULL\n"});
}

TEST_F(MemoryRules, Buffers) {
    twins("mem-flags-unknown", CL_INVALID_VALUE, [&](bool bug) {
        return made(clCreateBuffer(context, bug ? 1 << 15 : 0, 8, nullptr, &status));
    });
    twins("mem-flags-conflict", CL_INVALID_VALUE, [&](bool bug) {
        return made(clCreateBuffer(context, CL_MEM_READ_ONLY | (bug ? CL_MEM_WRITE_ONLY : 0), 8,
                                   nullptr, &status));
    });
    twins("buffer-host-ptr-missing", CL_INVALID_HOST_PTR, [&](bool bug) {
        return made(
            clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 8, bug ? nullptr : host.data(), &status));
    });
    twins("buffer-size-zero", CL_INVALID_BUFFER_SIZE, [&](bool bug) {
        return made(clCreateBuffer(context, 0, bug ? 0 : 1, nullptr, &status));
    });
    twins("buffer-size-over-max-alloc", CL_INVALID_BUFFER_SIZE,
          [&](bool bug) {
              return made(clCreateBuffer(context, 0, bug ? -128 : 128, nullptr, &status));
          },
          {"-128", "negative int"});
    twins("pipe-size", CL_INVALID_PIPE_SIZE, [&](bool bug) {
        return made(clCreatePipe(context, 0, bug ? 1025 : 1024, 1, nullptr, &status));
    });
    cl_mem buffer = new_buffer(512, CL_MEM_READ_ONLY);
    const auto part = [&](cl_mem_flags flags, cl_buffer_region region,
                          cl_uint type = CL_BUFFER_CREATE_TYPE_REGION) {
        return made(clCreateSubBuffer(buffer, flags, type, &region, &status));
    };
    twins("mem-flags-exceed-parent", CL_INVALID_VALUE, [&](bool bug) {
        return part(bug ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY, {0, 8});
    });
    twins("sub-buffer-type", CL_INVALID_VALUE, [&](bool bug) {
        return part(0, {0, 8}, bug ? 0 : CL_BUFFER_CREATE_TYPE_REGION);
    });
    twins("sub-buffer-bounds", CL_INVALID_VALUE,
          [&](bool bug) {
              return part(0, {128, bug ? 512U : 384U});
          },
          {"given as an end"});
    twins("sub-buffer-misaligned", CL_MISALIGNED_SUB_BUFFER_OFFSET,
          [&](bool bug) {
              return part(0, {bug ? 132U : 128U, 8});
          },
          {"128 bytes"});
}

TEST_F(MemoryRules, Transfers) {
    cl_mem buffer = new_buffer(64);
    twins("buffer-region-bounds", CL_INVALID_VALUE,
          [&](bool bug) {
              return clEnqueueReadBuffer(queue, buffer, CL_TRUE, 48, bug ? 17 : 16, host.data(), 0,
                                         nullptr, nullptr);
          },
          {"offset 48", "size 17", "64 bytes"});
    twins("buffer-region-bounds", CL_INVALID_VALUE,
          [&](bool bug) {
              return clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, bug ? 256 : 64, host.data(), 0,
                                          nullptr, nullptr);
          },
          {"count of elements"});
    twins("buffer-region-bounds", CL_INVALID_VALUE,
          [&](bool bug) {
              return clEnqueueReadBuffer(queue, buffer, CL_TRUE, bug ? SIZE_MAX : 1, 2, host.data(),
                                         0, nullptr, nullptr);
          },
          {"negative"});
    twins("copy-overlap", CL_MEM_COPY_OVERLAP, [&](bool bug) {
        return clEnqueueCopyBuffer(queue, buffer, buffer, 0, bug ? 31 : 32, 32, 0, nullptr,
                                   nullptr);
    });
    twins("host-access-denied", CL_INVALID_OPERATION, [&](bool bug) {
        return clEnqueueReadBuffer(
            queue, new_buffer(8, bug ? CL_MEM_HOST_WRITE_ONLY : CL_MEM_HOST_READ_ONLY), CL_TRUE, 0,
            8, host.data(), 0, nullptr, nullptr);
    });
    twins("fill-pattern-size", CL_INVALID_VALUE, [&](bool bug) {
        return clEnqueueFillBuffer(queue, buffer, host.data(), bug ? 12 : 16, 0, 48, 0, nullptr,
                                   nullptr);
    });
    twins("fill-alignment", CL_INVALID_VALUE, [&](bool bug) {
        return clEnqueueFillBuffer(queue, buffer, host.data(), 4, 0, bug ? 15 : 16, 0, nullptr,
                                   nullptr);
    });
    twins("command-flags", CL_INVALID_VALUE, [&](bool bug) {
        return clEnqueueMigrateMemObjects(queue, 1, &buffer, bug ? 4 : CL_MIGRATE_MEM_OBJECT_HOST,
                                          0, nullptr, nullptr);
    });
    const auto rect = [&](Sizes region, std::size_t row_pitch) {
        return clEnqueueReadBufferRect(queue, buffer, CL_TRUE, zeros.data(), zeros.data(),
                                       region.data(), row_pitch, 0, 0, 0, host.data(), 0, nullptr,
                                       nullptr);
    };
    twins("region-empty", CL_INVALID_VALUE, [&](bool bug) {
        return rect({16, 4, bug ? 0U : 1U}, 0);
    });
    twins("region-pitch", CL_INVALID_VALUE,
          [&](bool bug) {
              return rect({16, 4, 1}, bug ? 4 : 16);
          },
          {"buffer_row_pitch is 4"});
    twins("buffer-region-bounds", CL_INVALID_VALUE,
          [&](bool bug) {
              return rect({16, 3, 1}, bug ? std::size_t{1} << 63 : 24);
          },
          {"beyond any size"});
    // Two columns of one matrix interleave without overlapping.
    twins("copy-overlap", CL_MEM_COPY_OVERLAP, [&](bool bug) {
        const Sizes to{bug ? 7U : 8U, 0, 0};
        const Sizes region{8, 4, 1};
        return clEnqueueCopyBufferRect(queue, buffer, buffer, zeros.data(), to.data(),
                                       region.data(), 16, 0, 16, 0, 0, nullptr, nullptr);
    });
}

TEST_F(MemoryRules, Maps) {
    cl_mem buffer = new_buffer(64);
    const auto map = [&](std::size_t offset) {
        return static_cast<char*>(clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, offset,
                                                     32, 0, nullptr, nullptr, &status));
    };
    const auto unmap = [&](void* pointer) {
        return clEnqueueUnmapMemObject(queue, buffer, pointer, 0, nullptr, nullptr);
    };
    char* first = map(0);
    twins("map-overlap", CL_INVALID_OPERATION, [&](bool bug) {
        char* second = map(bug ? 31 : 32);
        return second != nullptr ? unmap(second) : status;
    });
    twins("unmap-unknown-pointer", CL_INVALID_VALUE,
          [&](bool bug) { return unmap(map(32) + (bug ? 8 : 0)); }, {"8 bytes past"});
    EXPECT_EQ(unmap(first), CL_SUCCESS);
    EXPECT_EQ(unmap(first + 32), CL_SUCCESS);
}

TEST_F(MemoryRules, Images) {
    const auto image = [&](cl_image_format format, cl_image_desc desc) {
        return made(clCreateImage(context, 0, &format, &desc, nullptr, &status));
    };
    constexpr cl_mem_object_type flat = CL_MEM_OBJECT_IMAGE2D;
    twins("image-format-invalid", CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, [&](bool bug) {
        return image(bug ? cl_image_format{CL_RGBA, CL_UNORM_SHORT_565} : rgba8, square);
    });
    twins("image-format-unsupported", CL_IMAGE_FORMAT_NOT_SUPPORTED, [&](bool bug) {
        return image(bug ? cl_image_format{CL_RGB, CL_UNORM_SHORT_565} : rgba8, square);
    });
    twins("image-descriptor", CL_INVALID_IMAGE_DESCRIPTOR, [&](bool bug) {
        return image(rgba8, {bug ? 0 : flat, 16, 16});
    });
    twins("image-size-invalid", CL_INVALID_IMAGE_SIZE, [&](bool bug) {
        return image(rgba8, {flat, 16, bug ? 0U : 1U});
    });
    twins("image-size-over-limit", CL_INVALID_IMAGE_SIZE,
          [&](bool bug) {
              return image(rgba8, {flat, bug ? 16385U : 16384U, 1});
          },
          {"CL_DEVICE_IMAGE2D_MAX_WIDTH"});
    twins("image-pitch", CL_INVALID_IMAGE_DESCRIPTOR, [&](bool bug) {
        return image(rgba8, {flat, 16, 16, 0, 0, bug ? 64U : 0U});
    });
    twins("image-parent", CL_INVALID_IMAGE_SIZE,
          [&](bool bug) {
              cl_image_desc desc = square;
              desc.buffer = new_buffer(bug ? 256 : 1024);
              return image(rgba8, desc);
          },
          {"count of elements"});
    twins("sampler-mode", CL_INVALID_VALUE,
          [&](bool bug) {
              return made(clCreateSampler(context, CL_FALSE,
                                          bug ? CL_FILTER_NEAREST : CL_ADDRESS_CLAMP,
                                          bug ? CL_ADDRESS_CLAMP : CL_FILTER_NEAREST, &status));
          },
          {"swap"});
}

TEST_F(MemoryRules, ImageTransfers) {
    cl_mem image = new_image();
    const auto read = [&](Sizes region, std::size_t slice_pitch) {
        return clEnqueueReadImage(queue, image, CL_TRUE, zeros.data(), region.data(), 0,
                                  slice_pitch, host.data(), 0, nullptr, nullptr);
    };
    const Sizes row{16, 1, 1};
    twins("image-region-bounds", CL_INVALID_VALUE,
          [&](bool bug) {
              return read({bug ? 64U : 16U, 16, 1}, 0);
          },
          {"in bytes, not pixels"});
    twins("image-slice-pitch-unused", CL_INVALID_VALUE,
          [&](bool bug) { return read(row, bug ? 1024 : 0); });
    twins("image-formats-differ", CL_IMAGE_FORMAT_MISMATCH, [&](bool bug) {
        return clEnqueueCopyImage(queue, image,
                                  new_image(0, bug ? cl_image_format{CL_R, CL_FLOAT} : rgba8),
                                  zeros.data(), zeros.data(), row.data(), 0, nullptr, nullptr);
    });
    cl_image_desc desc{CL_MEM_OBJECT_IMAGE1D_BUFFER, 16};
    desc.buffer = new_buffer(64);
    cl_mem view = own(clCreateImage(context, 0, &rgba8, &desc, nullptr, &status));
    twins("image-copy-own-buffer", CL_INVALID_MEM_OBJECT, [&](bool bug) {
        return clEnqueueCopyImageToBuffer(queue, view, bug ? desc.buffer : new_buffer(64),
                                          zeros.data(), row.data(), 0, 0, nullptr, nullptr);
    });
}

TEST_F(MemoryRules, SharedVirtualMemory) {
    auto* shared = static_cast<char*>(clSVMAlloc(context, CL_MEM_READ_WRITE, 64, 0));
    twins("svm-alloc-arguments", CL_INVALID_VALUE, [&](bool bug) {
        void* memory = clSVMAlloc(context, 0, 64, bug ? 12 : 16);
        clSVMFree(context, memory);
        return memory != nullptr ? CL_SUCCESS : CL_INVALID_VALUE;
    });
    twins("svm-range-bounds", CL_INVALID_VALUE, [&](bool bug) {
        return clEnqueueSVMMemcpy(queue, CL_TRUE, shared + 8, host.data(), bug ? 57 : 56, 0,
                                  nullptr, nullptr);
    });
    twins("buffer-larger-than-svm", CL_INVALID_BUFFER_SIZE, [&](bool bug) {
        return made(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bug ? 65 : 64, shared, &status));
    });
    cl_kernel kernel = new_kernel("kernel void k(global int* a) {}");
    twins("arg-not-svm", CL_INVALID_ARG_VALUE, [&](bool bug) {
        return clSetKernelArgSVMPointer(kernel, 0, bug ? host.data() : shared);
    });
    twins("svm-unknown-pointer", CL_INVALID_VALUE, [&](bool bug) {
        void* pointer = bug ? host.data() : shared;
        return clEnqueueSVMFree(queue, 1, &pointer, nullptr, nullptr, 0, nullptr, nullptr);
    });
}

} // namespace
} // namespace clshim::test
