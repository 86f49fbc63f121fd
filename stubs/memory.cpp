// Creating and querying buffers, images and pipes.
#include <algorithm>
#include <cstring>

#include "core/model/lock.hpp"
#include "core/pipeline/transfer.hpp"
#include "stubs/handlers.hpp"
#include "stubs/queries.hpp"
#include "stubs/storage.hpp"

namespace clshim::stubs {
namespace {

bool is_oversized(const Mem& mem) {
    return std::ranges::all_of(mem.context->devices, [&](const Ref<Device>& device) {
        return mem.size > device->info->number(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    });
}

// The program's array need not have the padding after an image's last row.
std::size_t initial_size(const Mem& mem) {
    if (!mem.image) return mem.size;
    const Region whole{nullptr, 0, mem.image->row_pitch, mem.image->slice_pitch};
    return std::min(whole.span(mem.image->extent_in_bytes()), mem.size);
}

void create_memory(Invocation& call, const void* host_ptr) {
    auto& mem = call.created_as<Mem>();
    if (!mem.described) return call.fail(CL_INVALID_OPERATION);
    if (mem.parent_mem() != nullptr) return;
    Storage& storage = mem.attach<Storage>(*mem.context, mem.size, mem.host_ptr);
    if (host_ptr != nullptr && (mem.flags & CL_MEM_COPY_HOST_PTR) != 0) {
        if (!storage.commit()) return call.fail(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        storage.expect_write(storage.bytes());
        std::memcpy(storage.writable_bytes().data(), host_ptr, initial_size(mem));
    } else if (!storage.reserve() && !is_oversized(mem)) {
        // A driver that accepts an oversized object finds out at its first use.
        call.fail(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    }
}

template <class Call>
void create_from_host(const Call& args, Invocation& call) {
    create_memory(call, args.host_ptr);
}

Answer map_count(const Mem& mem) {
    const ModelLock lock;
    return value<cl_uint>(mem.mappings.size());
}

Answer uses_svm_pointer(const Mem& mem) {
    const ModelLock lock;
    return value<cl_bool>(mem.context->find_svm(mem.host_ptr) != nullptr);
}

constexpr Row<Mem> mem_info[]{
    {CL_MEM_TYPE, [](auto& m) { return value<cl_mem_object_type>(m.type); }},
    {CL_MEM_FLAGS, [](auto& m) { return value<cl_mem_flags>(m.flags); }},
    {CL_MEM_SIZE, [](auto& m) { return value<size_t>(m.size); }},
    {CL_MEM_HOST_PTR, [](auto& m) { return value<void*>(m.host_ptr); }},
    {CL_MEM_MAP_COUNT, map_count},
    {CL_MEM_REFERENCE_COUNT, [](auto& m) { return reference_count(m); }},
    {CL_MEM_CONTEXT, [](auto& m) { return handle_of(m.context); }},
    {CL_MEM_ASSOCIATED_MEMOBJECT, [](auto& m) { return handle_of(m.parent_mem()); }, since_1_1},
    {CL_MEM_OFFSET, [](auto& m) { return value<size_t>(m.offset); }, since_1_1},
    {CL_MEM_USES_SVM_POINTER, uses_svm_pointer, since_2_0},
    {CL_MEM_PROPERTIES, [](auto& m) { return values<Word>(m.properties); }, since_3_0},
};

void get_mem_info(const api::GetMemObjectInfo& args, Invocation& call) {
    answer_from(mem_info, *args.memobj, call);
}

// A size that the other types of image give as 0.
template <cl_mem_object_type... types>
Answer size_of_only(const Mem& image, std::size_t size) {
    return value<size_t>(((image.type == types) || ...) ? size : 0);
}

Answer image_slice_pitch(const Mem& image) {
    return value<size_t>(image.image->has_slices() ? image.image->slice_pitch : 0);
}

Answer image_height(const Mem& image) {
    return size_of_only<CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_OBJECT_IMAGE3D>(
        image, image.image->extent[1]);
}

Answer image_depth(const Mem& image) {
    return size_of_only<CL_MEM_OBJECT_IMAGE3D>(image, image.image->extent[2]);
}

Answer image_array_size(const Mem& image) {
    return size_of_only<CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY>(
        image, image.image->spatial(image.image->extent.data(), 1)[2]);
}

Answer image_buffer(const Mem& image) {
    const Mem* parent = image.parent_mem();
    return handle_of(parent != nullptr && !parent->image ? parent : nullptr);
}

constexpr Row<Mem> image_info[]{
    {CL_IMAGE_FORMAT, [](auto& m) { return value<cl_image_format>(m.image->format); }},
    {CL_IMAGE_ELEMENT_SIZE, [](auto& m) { return value<size_t>(m.image->element_size); }},
    {CL_IMAGE_ROW_PITCH, [](auto& m) { return value<size_t>(m.image->row_pitch); }},
    {CL_IMAGE_SLICE_PITCH, image_slice_pitch},
    {CL_IMAGE_WIDTH, [](auto& m) { return value<size_t>(m.image->extent[0]); }},
    {CL_IMAGE_HEIGHT, image_height},
    {CL_IMAGE_DEPTH, image_depth},
    {CL_IMAGE_ARRAY_SIZE, image_array_size, since_1_2},
    {CL_IMAGE_BUFFER, image_buffer, since_1_2},
    {CL_IMAGE_NUM_MIP_LEVELS, [](auto&) { return value<cl_uint>(0); }, since_1_2},
    {CL_IMAGE_NUM_SAMPLES, [](auto&) { return value<cl_uint>(0); }, since_1_2},
};

void get_image_info(const api::GetImageInfo& args, Invocation& call) {
    answer_from(image_info, *args.image, call);
}

constexpr Row<Mem> pipe_info[]{
    {CL_PIPE_PACKET_SIZE, [](auto& m) { return value<cl_uint>(m.pipe_packet_size); }},
    {CL_PIPE_MAX_PACKETS, [](auto& m) { return value<cl_uint>(m.pipe_max_packets); }},
    {CL_PIPE_PROPERTIES, [](auto& m) { return values<Word>(m.properties); }, since_3_0},
};

void get_pipe_info(const api::GetPipeInfo& args, Invocation& call) {
    answer_from(pipe_info, *args.pipe, call);
}

cl_mem_flags kernel_access(cl_mem_flags flags) {
    for (const cl_mem_flags access :
         {CL_MEM_KERNEL_READ_AND_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY}) {
        if ((flags & access) != 0) return access;
    }
    return CL_MEM_READ_WRITE;
}

// The union over the context's devices.
void get_image_formats(const api::GetSupportedImageFormats& args, Invocation& /*call*/) {
    std::vector<std::pair<cl_channel_order, cl_channel_type>> found;
    for (const Ref<Device>& device : args.context->devices) {
        for (const profile::ImageFormats& list : device->info->profile()->image_formats) {
            if (list.image_type != args.image_type || list.access != kernel_access(args.flags))
                continue;
            for (const auto& [order, type] : list.formats) {
                if (std::ranges::count(found, std::pair(order, type)) != 0) continue;
                if (args.image_formats != nullptr && found.size() < args.num_entries)
                    args.image_formats[found.size()] = {order, type};
                found.emplace_back(order, type);
            }
        }
    }
    if (args.num_image_formats != nullptr)
        *args.num_image_formats = static_cast<cl_uint>(found.size());
}

} // namespace

void add_memory_handlers(Handlers& handlers) {
    using namespace api;
    for_each_memory_creation([&]<class Call>() { handlers.add<create_from_host<Call>>(); });
    handlers.add<get_mem_info, get_image_info, get_pipe_info, get_image_formats>();
    handlers.add_for<CreateSubBuffer, CreatePipe>(
        [](Invocation& call) { create_memory(call, nullptr); });
    handlers.accept<RetainMemObject, ReleaseMemObject>();
}

} // namespace clshim::stubs
