// Creating buffers, sub-buffers and pipes, and what images share with them.
#include <bit>

#include "core/model/lock.hpp"
#include "tracer/checks/devices.hpp"
#include "tracer/checks/family.hpp"
#include "tracer/checks/handles.hpp"
#include "tracer/checks/memory.hpp"
#include "tracer/checks/properties.hpp"
#include "tracer/checks/wording.hpp"

namespace clshim::checks {
namespace {

constexpr Rule mem_flags_unknown{
    "mem-flags-unknown", "CL_INVALID_VALUE", "was given flags that it does not have",
    "Over a vendor's driver, bits that vendors use for their extensions are not reported."};
constexpr Rule mem_flags_conflict{
    "mem-flags-conflict", "CL_INVALID_VALUE", "was given flags that exclude each other",
    "There can be one flag for the kernel's access and one for the host's. CL_MEM_USE_HOST_PTR "
    "goes with neither CL_MEM_ALLOC_HOST_PTR nor CL_MEM_COPY_HOST_PTR."};
constexpr Rule mem_flags_exceed_parent{
    "mem-flags-exceed-parent", "CL_INVALID_VALUE", "was given flags that the parent rules out",
    "A sub-buffer, or an image over another memory object, can only narrow its parent's access, "
    "and always inherits the flags for the host pointer."};
constexpr Rule buffer_host_ptr_unused{
    "buffer-host-ptr-unused", "CL_INVALID_HOST_PTR",
    "was given a host_ptr that its flags do not use",
    "Passing data is not enough: CL_MEM_COPY_HOST_PTR copies it into a buffer or an image, and "
    "CL_MEM_USE_HOST_PTR makes it the storage."};
constexpr Rule buffer_host_ptr_missing{
    "buffer-host-ptr-missing", "CL_INVALID_HOST_PTR", "was given no host_ptr for its flags to use",
    "CL_MEM_COPY_HOST_PTR and CL_MEM_USE_HOST_PTR need memory of the program's. To have the driver "
    "allocate host memory, use CL_MEM_ALLOC_HOST_PTR."};
constexpr Rule buffer_size_zero{"buffer-size-zero", "CL_INVALID_BUFFER_SIZE",
                                "was asked for no bytes",
                                "OpenCL has no empty buffers. A kernel accepts NULL for a buffer."};
constexpr Rule buffer_size_over_max_alloc{
    "buffer-size-over-max-alloc", "CL_INVALID_BUFFER_SIZE",
    "was asked for more than one allocation can hold",
    "CL_DEVICE_MAX_MEM_ALLOC_SIZE can be as little as a quarter of the device's memory."};
constexpr Rule buffer_larger_than_svm{
    "buffer-larger-than-svm", "CL_INVALID_BUFFER_SIZE",
    "was asked for more than its SVM allocation holds",
    "A buffer that is made from a pointer of clSVMAlloc must lie within that allocation."};
constexpr Rule sub_buffer_type{"sub-buffer-type", "CL_INVALID_VALUE",
                               "was given an unknown buffer_create_type",
                               "The only type is CL_BUFFER_CREATE_TYPE_REGION."};
constexpr Rule sub_buffer_bounds{
    "sub-buffer-bounds", "CL_INVALID_VALUE", "was given a region outside the buffer",
    "A cl_buffer_region is an origin and a size, both in bytes; it is not a start and an end."};
constexpr Rule sub_buffer_misaligned{
    "sub-buffer-misaligned", "CL_MISALIGNED_SUB_BUFFER_OFFSET",
    "needs a sub-buffer whose origin is aligned for the device",
    "The origin must be a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN, which is given in bits and is "
    "often far more than the size of an element."};
constexpr Rule pipe_size{
    "pipe-size", "CL_INVALID_PIPE_SIZE", "was given a size that a pipe cannot have",
    "A pipe holds at least one packet, of 1 to CL_DEVICE_PIPE_MAX_PACKET_SIZE bytes."};

template <class Call>
bool check_svm_backing(const Call& args, Verdict& v) {
    if (args.host_ptr == nullptr) return true;
    std::size_t room = 0;
    Origin allocated;
    {
        const ModelLock lock;
        const auto* found = args.context->find_svm(args.host_ptr);
        if (found == nullptr) return true;
        room = found->first + found->second.size - to_word(args.host_ptr);
        allocated = found->second.created;
    }
    return args.size <= room ||
           v.refuse(Charge(buffer_larger_than_svm).after(nullptr, "it was allocated", allocated),
                    "size is {}, and the allocation has {} bytes from host_ptr on",
                    "keep size at most {1}", args.size, room);
}

template <class Call>
bool check_create_buffer(const Call& args, Verdict& v) {
    if constexpr (requires { args.properties; }) {
        if (!check_property_names(v, args.properties, {}, CL_INVALID_PROPERTY)) return false;
    }
    return check_mem_flags(v, args.flags, buffer_flags) &&
           check_allocation_size(v, *args.context, args.size, "size") &&
           check_host_ptr(v, args.flags, args.host_ptr, args.size) && check_svm_backing(args, v);
}

bool check_sub_buffer_bounds(Verdict& v, const Mem& buffer, const cl_buffer_region& region) {
    if (range_fits(region.origin, region.size, buffer.size)) return true;
    const bool is_end = region.origin < region.size && region.size <= buffer.size;
    return v.refuse(
        Charge(sub_buffer_bounds).on(buffer), "origin {} + size {} overruns {} ({} bytes){}",
        "keep origin + size at most {3}", region.origin, region.size, buffer.label(), buffer.size,
        is_end ? "; the size may have been given as an end"
               : negative_slip(std::max(region.origin, region.size)));
}

bool check_create_sub_buffer(const api::CreateSubBuffer& args, Verdict& v) {
    const Mem& buffer = *args.buffer;
    if (buffer.parent_mem() != nullptr)
        return refuse_memory_type(v, buffer, "buffer", "a whole buffer");
    if (!check_mem_flags(v, args.flags, buffer_flags) ||
        !check_inherited_flags(v, args.flags, buffer))
        return false;
    if (args.buffer_create_type != CL_BUFFER_CREATE_TYPE_REGION) {
        return v.refuse(sub_buffer_type, "buffer_create_type is {}",
                        "pass CL_BUFFER_CREATE_TYPE_REGION",
                        api::enum_text(args.buffer_create_type));
    }
    if (!v.given(args.buffer_create_info, "buffer_create_info")) return false;
    const auto& region = *static_cast<const cl_buffer_region*>(args.buffer_create_info);
    if (region.size == 0) return check_allocation_size(v, *buffer.context, 0, "the region's size");
    return check_sub_buffer_bounds(v, buffer, region) &&
           check_sub_buffer_origin(v, buffer, region.origin);
}

bool check_create_pipe(const api::CreatePipe& args, Verdict& v) {
    if (!check_mem_flags(v, args.flags, CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS) ||
        !check_property_names(v, args.properties, {}, CL_INVALID_VALUE))
        return false;
    const cl_ulong limit = largest(*args.context, CL_DEVICE_PIPE_MAX_PACKET_SIZE);
    if (args.pipe_packet_size != 0 && args.pipe_packet_size <= limit && args.pipe_max_packets != 0)
        return true;
    return v.refuse(pipe_size, "pipe_packet_size is {} and pipe_max_packets is {}",
                    "ask for at least one packet, of 1 to {2} bytes", args.pipe_packet_size,
                    args.pipe_max_packets, limit);
}

bool check_mem_callback(const api::SetMemObjectDestructorCallback& args, Verdict& v) {
    return v.given(args.pfn_notify, "pfn_notify");
}

void add_buffer_checks(CheckTable& table) {
    table.add<check_create_buffer<api::CreateBuffer>,
              check_create_buffer<api::CreateBufferWithProperties>, check_create_sub_buffer,
              check_create_pipe, check_mem_callback>();
}

constexpr std::array buffer_rules{
    &mem_flags_unknown,          &mem_flags_conflict,      &mem_flags_exceed_parent,
    &buffer_host_ptr_unused,     &buffer_host_ptr_missing, &buffer_size_zero,
    &buffer_size_over_max_alloc, &buffer_larger_than_svm,  &sub_buffer_type,
    &sub_buffer_bounds,          &sub_buffer_misaligned,   &pipe_size};

} // namespace

constexpr Family buffer_family{"Creating buffers and pipes", buffer_rules, add_buffer_checks};

bool check_mem_flags(Verdict& verdict, cl_mem_flags flags, cl_mem_flags allowed) {
    // Khronos keeps the low 16 bits, except for one that AMD and an extension use.
    constexpr cl_mem_flags khronos_bits = 0xFFFF & ~(1 << 6);
    const cl_mem_flags unknown = flags & ~allowed;
    if (const cl_mem_flags wrong = verdict.core_only() ? unknown : unknown & khronos_bits) {
        return verdict.refuse(mem_flags_unknown, "flags is {}", "leave out {1}",
                              mem_flags_text(flags), mem_flags_text(wrong));
    }
    for (const cl_mem_flags group : {kernel_access_flags, host_access_flags,
                                     cl_mem_flags{CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR},
                                     cl_mem_flags{CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR}}) {
        const cl_mem_flags chosen = flags & group;
        if (chosen == 0 || std::has_single_bit(chosen)) continue;
        return verdict.refuse(
            mem_flags_conflict, "flags has {}", "keep one of them{1}", mem_flags_text(chosen),
            group == kernel_access_flags ? "; reading and writing is CL_MEM_READ_WRITE alone" : "");
    }
    return unknown == 0;
}

bool check_host_ptr(Verdict& verdict, cl_mem_flags flags, const void* host_ptr, std::size_t size) {
    const cl_mem_flags users = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    if ((users != 0) == (host_ptr != nullptr)) return true;
    if (host_ptr == nullptr) {
        return verdict.refuse(buffer_host_ptr_missing, "flags has {}, and host_ptr is NULL",
                              "pass the address of the {1} bytes, or leave out {0}",
                              mem_flags_text(users), size);
    }
    return verdict.refuse(buffer_host_ptr_unused,
                          "flags is {}, with neither CL_MEM_COPY_HOST_PTR nor CL_MEM_USE_HOST_PTR",
                          "add CL_MEM_COPY_HOST_PTR to upload the {1} bytes, or pass NULL",
                          mem_flags_text(flags), size);
}

bool check_inherited_flags(Verdict& verdict, cl_mem_flags flags, const Mem& parent) {
    cl_mem_flags ruled_out = storage_flags;
    if ((parent.flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)) != 0)
        ruled_out |= kernel_access_flags & ~parent.flags;
    if ((parent.flags & host_access_flags) != 0)
        ruled_out |= (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY) & ~parent.flags;
    return (flags & ruled_out) == 0 ||
           verdict.refuse(Charge(mem_flags_exceed_parent).on(parent),
                          "flags has {}, and the flags of {} are {}",
                          "leave out {0}; flags of 0 inherit everything",
                          mem_flags_text(flags & ruled_out), parent.label(),
                          mem_flags_text(parent.flags));
}

bool check_allocation_size(Verdict& verdict, const Context& context, std::size_t size,
                           std::string_view name) {
    if (size == 0) {
        return verdict.refuse(buffer_size_zero, "{} is 0",
                              "ask for at least 1 byte, or skip the work for empty input", name);
    }
    const cl_ulong limit = largest(context, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    if (size <= limit) return true;
    const std::string slip = negative_slip(size);
    return verdict.refuse(buffer_size_over_max_alloc,
                          "{} is {}, and CL_DEVICE_MAX_MEM_ALLOC_SIZE is {}{}", "{4}", name, size,
                          limit, slip,
                          slip.empty() ? "split the data over several buffers"
                                       : "check the arithmetic that gives the size");
}

bool check_sub_buffer_origin(Verdict& verdict, const Object& user, std::size_t origin) {
    std::size_t alignment = 1;
    const auto aligned = [&](const Device& device) {
        alignment =
            std::max<std::size_t>(1, device.info->number(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8);
        return origin % alignment == 0;
    };
    return any_device(user, aligned) ||
           verdict.refuse(sub_buffer_misaligned,
                          "origin {} is no multiple of {} bytes (CL_DEVICE_MEM_BASE_ADDR_ALIGN)",
                          "start the sub-buffer at {2}, and pass the other {3} bytes as an offset",
                          origin, alignment, origin - origin % alignment, origin % alignment);
}

} // namespace clshim::checks
