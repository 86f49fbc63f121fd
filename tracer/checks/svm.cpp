// Shared virtual memory.
#include <bit>

#include "core/model/lock.hpp"
#include "core/model/registry.hpp"
#include "tracer/checks/availability.hpp"
#include "tracer/checks/devices.hpp"
#include "tracer/checks/family.hpp"
#include "tracer/checks/handles.hpp"
#include "tracer/checks/memory.hpp"
#include "tracer/checks/wording.hpp"

namespace clshim::checks {
namespace {

constexpr Rule svm_alloc_arguments{
    "svm-alloc-arguments", "", "was given arguments for which it returns NULL",
    "The alignment is 0 or a power of two. CL_MEM_SVM_ATOMICS needs CL_MEM_SVM_FINE_GRAIN_BUFFER."};
constexpr Rule svm_unknown_pointer{
    "svm-unknown-pointer", "CL_INVALID_VALUE", "was given a pointer that clSVMAlloc did not return",
    "The memory is already freed, is another context's or is not shared at all. Freeing needs the "
    "very start of an allocation."};
constexpr Rule svm_range_bounds{"svm-range-bounds", "CL_INVALID_VALUE",
                                "reaches past the end of an SVM allocation",
                                "Sizes are in bytes. Most drivers do not check them."};

bool check_svm_alloc(const api::SVMAlloc& args, Verdict& v) {
    constexpr cl_svm_mem_flags fine = CL_MEM_SVM_FINE_GRAIN_BUFFER;
    const Context& context = *args.context;
    if (!check_mem_flags(v, args.flags, kernel_access_flags | fine | CL_MEM_SVM_ATOMICS) ||
        !check_allocation_size(v, context, args.size, "size"))
        return false;
    const bool atomics = (args.flags & CL_MEM_SVM_ATOMICS) != 0;
    if (atomics && (args.flags & fine) == 0) {
        return v.refuse(svm_alloc_arguments, "flags is {}", "add CL_MEM_SVM_FINE_GRAIN_BUFFER",
                        mem_flags_text(args.flags));
    }
    if (args.alignment != 0 && !std::has_single_bit(args.alignment)) {
        return v.refuse(svm_alloc_arguments, "alignment is {}",
                        "pass a power of two, or 0 for the default", args.alignment);
    }
    const cl_device_svm_capabilities needed =
        ((args.flags & fine) != 0 ? CL_DEVICE_SVM_FINE_GRAIN_BUFFER : 0) |
        (atomics ? CL_DEVICE_SVM_ATOMICS : 0);
    return any_device_has(context, CL_DEVICE_SVM_CAPABILITIES, needed) ||
           refuse_missing_feature(
               v, context, "no " + api::bits_text(needed, api::Group::cl_device_svm_capabilities));
}

using Allocation = std::optional<std::pair<Word, SvmAllocation>>;

Allocation allocation_at(const Context& context, const void* pointer) {
    const ModelLock lock;
    const auto* found = context.find_svm(pointer);
    return found != nullptr ? Allocation(*found) : std::nullopt;
}

Charge after_allocation(const Rule& rule, const SvmAllocation& allocation) {
    return Charge(rule).after(nullptr, "the memory was allocated", allocation.created);
}

bool refuse_outside_svm(Verdict& v, const Object& user, const void* pointer) {
    return may_have_other_svm(v, user) ||
           v.refuse(svm_unknown_pointer, "{} is in no SVM allocation of {}",
                    "pass memory from clSVMAlloc that has not been freed", pointer,
                    user.context->label());
}

bool check_freeable(Verdict& v, const Object& user, const void* pointer) {
    if (pointer == nullptr) return true;
    const Allocation found = allocation_at(*user.context, pointer);
    if (!found) return refuse_outside_svm(v, user, pointer);
    return found->first == to_word(pointer) ||
           v.refuse(after_allocation(svm_unknown_pointer, found->second),
                    "{} is {} bytes into an allocation",
                    "pass the pointer that clSVMAlloc returned", pointer,
                    to_word(pointer) - found->first);
}

enum class HostMemory : bool { needs_system_svm, allowed };

bool check_svm_range(Verdict& v, const Queue& queue, const void* pointer, std::size_t size,
                     HostMemory host = HostMemory::needs_system_svm) {
    const Allocation found = allocation_at(*queue.context, pointer);
    if (!found) {
        const bool allowed =
            host == HostMemory::allowed ||
            any_device_has(queue, CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM);
        if (!allowed) return refuse_outside_svm(v, queue, pointer);
        return size == 0 || check_host_block(v, pointer, Block::at({}, {size, 1, 1}, 0, 0));
    }
    const std::size_t offset = to_word(pointer) - found->first;
    const std::size_t limit = found->second.size;
    return range_fits(offset, size, limit) ||
           v.refuse(after_allocation(svm_range_bounds, found->second),
                    "size {} at offset {} overruns an allocation of {} bytes{}",
                    "keep the size at most {4}", size, offset, limit,
                    negative_slip(size) + elements_slip(size, limit), limit - offset);
}

bool check_svm_free(const api::SVMFree& args, Verdict& v) {
    return check_freeable(v, *args.context, args.svm_pointer);
}

bool check_enqueued_free(const api::EnqueueSVMFree& args, Verdict& v) {
    return check_list_length(v, args.svm_pointers, args.num_svm_pointers, "svm_pointers", true) &&
           (args.pfn_free_func != nullptr ||
            std::ranges::all_of(
                std::span(args.svm_pointers, args.num_svm_pointers),
                [&](void* each) { return check_freeable(v, *args.command_queue, each); }));
}

bool check_svm_copy(const api::EnqueueSVMMemcpy& args, Verdict& v) {
    const Queue& queue = *args.command_queue;
    if (!v.given(args.dst_ptr, "dst_ptr") || !v.given(args.src_ptr, "src_ptr") ||
        !check_svm_range(v, queue, args.dst_ptr, args.size, HostMemory::allowed) ||
        !check_svm_range(v, queue, args.src_ptr, args.size, HostMemory::allowed))
        return false;
    return !ranges_overlap(to_word(args.src_ptr), args.size, to_word(args.dst_ptr), args.size) ||
           refuse_overlap(v, fmt::format("{} bytes at {}", args.size, args.src_ptr),
                          fmt::format("those at {}", args.dst_ptr), "memory");
}

bool check_svm_fill(const api::EnqueueSVMMemFill& args, Verdict& v) {
    return v.given(args.svm_ptr, "svm_ptr") &&
           check_fill(v, args.pattern, args.pattern_size, to_word(args.svm_ptr), args.size) &&
           check_svm_range(v, *args.command_queue, args.svm_ptr, args.size, HostMemory::allowed);
}

bool check_svm_map(const api::EnqueueSVMMap& args, Verdict& v) {
    return v.given(args.svm_ptr, "svm_ptr") && check_size_not_zero(v, args.size) &&
           check_map_flags(v, args.flags) &&
           check_svm_range(v, *args.command_queue, args.svm_ptr, args.size);
}

bool check_svm_unmap(const api::EnqueueSVMUnmap& args, Verdict& v) {
    return v.given(args.svm_ptr, "svm_ptr") &&
           check_svm_range(v, *args.command_queue, args.svm_ptr, 0);
}

bool check_svm_migration(const api::EnqueueSVMMigrateMem& args, Verdict& v) {
    if (!check_list_length(v, args.svm_pointers, args.num_svm_pointers, "svm_pointers", false) ||
        !check_migration_flags(v, args.flags))
        return false;
    for (cl_uint i = 0; i < args.num_svm_pointers; ++i) {
        if (!check_svm_range(v, *args.command_queue, args.svm_pointers[i],
                             args.sizes != nullptr ? args.sizes[i] : 0))
            return false;
    }
    return true;
}

void add_svm_checks(CheckTable& table) {
    table.add<check_svm_alloc, check_svm_free, check_enqueued_free, check_svm_copy, check_svm_fill,
              check_svm_map, check_svm_unmap, check_svm_migration>();
}

constexpr std::array svm_rules{&svm_alloc_arguments, &svm_unknown_pointer, &svm_range_bounds};

} // namespace

constexpr Family svm_family{"Shared virtual memory", svm_rules, add_svm_checks};

bool may_have_other_svm(const Verdict& verdict, const Object& object) {
    return !verdict.core_only() &&
           (unseen_calls_possible || has_extension(object, "cl_intel_unified_shared_memory"));
}

} // namespace clshim::checks
