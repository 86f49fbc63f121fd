// Checks that the families of memory objects share.
#pragma once

#include "tracer/checks/arithmetic.hpp"
#include "tracer/checks/verdict.hpp"

namespace clshim::checks {

inline constexpr cl_mem_flags kernel_access_flags =
    CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
inline constexpr cl_mem_flags host_access_flags =
    CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
inline constexpr cl_mem_flags storage_flags =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;
inline constexpr cl_mem_flags buffer_flags =
    kernel_access_flags | host_access_flags | storage_flags;

// Less than its size for a sub-buffer that a profile allowed to overrun its parent.
inline std::size_t usable_size(const Mem& buffer) {
    const Mem* parent = buffer.parent_mem();
    if (parent == nullptr) return buffer.size;
    return std::min(buffer.size, parent->size - std::min(parent->size, buffer.offset));
}

inline bool has_slices(cl_mem_object_type type) {
    return type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
           type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
}

inline bool is_same_format(const cl_image_format& a, const cl_image_format& b) {
    return a.image_channel_order == b.image_channel_order &&
           a.image_channel_data_type == b.image_channel_data_type;
}

// Creation; in buffers.cpp.

// A vendor's own flag stops the checks with no finding: it may lift a limit or redefine host_ptr.
bool check_mem_flags(Verdict& verdict, cl_mem_flags flags, cl_mem_flags allowed);
bool check_host_ptr(Verdict& verdict, cl_mem_flags flags, const void* host_ptr, std::size_t size);
// Of an object that is made over another's storage.
bool check_inherited_flags(Verdict& verdict, cl_mem_flags flags, const Mem& parent);
bool check_allocation_size(Verdict& verdict, const Context& context, std::size_t size,
                           std::string_view name);
// For some device of `user`.
bool check_sub_buffer_origin(Verdict& verdict, const Object& user, std::size_t origin);

// In svm.cpp: whether a vendor may have allocated shared memory that the model does not follow.
bool may_have_other_svm(const Verdict& verdict, const Object& object);

// In images.cpp.
bool check_image_on_device(Verdict& verdict, const Mem& image, const Device& device);

// Creation needs only one of a context's devices to support an object.
inline bool check_usable(Verdict& verdict, const Mem& mem, const Queue& queue) {
    if (queue.context->devices.size() == 1) return true;
    if (mem.image) return check_image_on_device(verdict, mem, *queue.device);
    return mem.offset == 0 || check_sub_buffer_origin(verdict, queue, mem.offset);
}

// Commands; in transfers.cpp.

bool check_buffer_range(Verdict& verdict, const Mem& buffer, std::size_t offset, std::size_t size,
                        std::string_view offset_name = "offset");
// `access` is in the terms of a map.
bool check_host_access(Verdict& verdict, const Mem& mem, cl_map_flags access);
bool check_map_flags(Verdict& verdict, cl_map_flags flags);
bool check_migration_flags(Verdict& verdict, cl_mem_migration_flags flags);
bool check_fill(Verdict& verdict, const void* pattern, std::size_t pattern_size, std::size_t start,
                std::size_t size);
bool check_size_not_zero(Verdict& verdict, std::size_t size);
bool check_region_not_zero(Verdict& verdict, const std::size_t* region);
// The names are `side` followed by row_pitch and slice_pitch. `region` is in bytes, rows and
// slices.
bool check_pitches(Verdict& verdict, std::string_view side, const Size3& region,
                   std::size_t row_pitch, std::size_t slice_pitch);
// That a block of host memory at `ptr` ends within the address space.
bool check_host_block(Verdict& verdict, const void* ptr, const Block& block);
bool check_write_maps_apart(Verdict& verdict, const Mem& mem, cl_map_flags flags,
                            const Block& block);
[[gnu::cold]] bool refuse_overlap(Verdict& verdict, std::string_view source,
                                  std::string_view target, std::string_view within);

} // namespace clshim::checks
