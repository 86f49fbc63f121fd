// Launching kernels.
#include "core/api/lists.hpp"
#include "core/model/kernel_info.hpp"
#include "core/model/registry.hpp"
#include "core/model/vendor.hpp"
#include "core/support/text.hpp"
#include "tracer/checks/availability.hpp"
#include "tracer/checks/devices.hpp"
#include "tracer/checks/family.hpp"
#include "tracer/checks/handles.hpp"
#include "tracer/checks/kernel_limits.hpp"
#include "tracer/checks/memory.hpp"
#include "tracer/checks/programs.hpp"
#include "tracer/checks/wording.hpp"

namespace clshim::checks {
namespace {

constexpr Rule arg_unset{
    "arg-unset", "CL_INVALID_KERNEL_ARGS", "was given a kernel with an argument that is not set",
    "Every parameter needs a clSetKernelArg that succeeded, local memory and unused ones too."};
constexpr Rule work_dimensions{
    "work-dimensions", "CL_INVALID_WORK_DIMENSION", "was given an impossible number of dimensions",
    "work_dim is the length of the arrays of sizes: from 1 to CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS."};
constexpr Rule global_size{
    "global-size", "CL_INVALID_GLOBAL_WORK_SIZE", "was given an impossible global size",
    "A global size fits the device's size_t. Before OpenCL 2.1 it cannot be 0 or NULL."};
constexpr Rule global_offset{
    "global-offset", "CL_INVALID_GLOBAL_OFFSET", "was given an impossible global offset",
    "The offset plus the size fits the device's size_t. OpenCL 1.0 has no offsets."};
constexpr Rule work_group_empty{"work-group-empty", "CL_INVALID_WORK_GROUP_SIZE",
                                "was given a local size of 0",
                                "To let the driver choose, pass NULL in place of the array."};
constexpr Rule work_group_not_required_size{
    "work-group-not-required-size", "CL_INVALID_WORK_GROUP_SIZE",
    "was given another local size than the kernel requires",
    "A kernel with reqd_work_group_size runs with no other. Before OpenCL 3.0 the size has to be "
    "passed all the same."};
constexpr Rule work_group_not_divisor{
    "work-group-not-divisor", "CL_INVALID_WORK_GROUP_SIZE",
    "was given a global size that is not made of whole work-groups",
    "A smaller last group needs a device that supports it, -cl-std=CL2.0 or later, and no "
    "-cl-uniform-work-group-size."};
constexpr Rule work_group_over_kernel_limit{
    "work-group-over-kernel-limit", "CL_INVALID_WORK_GROUP_SIZE",
    "was given a work-group that is too large",
    "The product of the local sizes is at most CL_KERNEL_WORK_GROUP_SIZE, which can be less than "
    "CL_DEVICE_MAX_WORK_GROUP_SIZE."};
constexpr Rule work_item_size{
    "work-item-size", "CL_INVALID_WORK_ITEM_SIZE", "was given a work-group with too long a side",
    "Each dimension has its own limit in CL_DEVICE_MAX_WORK_ITEM_SIZES. The third is often 64."};
constexpr Rule local_memory_over_limit{
    "local-memory-over-limit", "CL_OUT_OF_RESOURCES", "needs more local memory than the device has",
    "The kernel's __local variables and its __local arguments share CL_DEVICE_LOCAL_MEM_SIZE."};
constexpr Rule native_kernel_arguments{
    "native-kernel-arguments", "CL_INVALID_VALUE", "was given an inconsistent block of arguments",
    "args and cb_args are both given or both empty, and each of args_mem_loc points to a cl_mem "
    "within args."};

struct Launch {
    const Queue& queue;
    Kernel& kernel;
    cl_uint dimensions;
    const std::size_t* offset;
    const std::size_t* global;
    const std::size_t* local;
    const frontend::KernelInfo* info = info_on(kernel, queue.device.get());

    const profile::DeviceInfo& limits() const { return *queue.device->info; }
    // Null if the kernel has none.
    const std::size_t* required() const {
        return info != nullptr && info->required_group_size[0] != 0
                   ? info->required_group_size.data()
                   : nullptr;
    }
};

// What the queue's device may lack although another device of the context has it.
bool check_on_this_device(Verdict& v, const Launch& launch) {
    const Queue& queue = launch.queue;
    if (queue.context->devices.size() == 1) return true;
    if (!check_built_for(v, *launch.kernel.program(), *queue.device)) return false;
    return std::ranges::all_of(launch.kernel.arguments, [&](const Argument& argument) {
        if (argument.given == Argument::Given::svm_pointer && v.core_only() &&
            launch.limits().number(CL_DEVICE_SVM_CAPABILITIES) == 0)
            return refuse_missing_feature(v, queue, lack_of_svm);
        const Object* object = argument.object();
        return object == nullptr || object->kind != api::Kind::mem || !object->described ||
               object->destroyed || check_usable(v, static_cast<const Mem&>(*object), queue);
    });
}

bool check_launch_arguments(Verdict& v, const Launch& launch) {
    const Kernel& kernel = launch.kernel;
    std::size_t local_bytes = launch.info != nullptr ? launch.info->local_memory : 0;
    for (const Argument& argument : kernel.arguments) {
        if (argument.given == Argument::Given::bytes) continue;
        const std::size_t index = &argument - kernel.arguments.data();
        if (argument.given == Argument::Given::nothing) {
            return (unseen_calls_possible && !v.core_only()) ||
                   v.refuse(Charge(arg_unset).on(kernel), "{} has no value",
                            "call clSetKernelArg for index {1}, and check its result",
                            argument_text(kernel, index), index);
        }
        if (kernel.info != nullptr &&
            kernel.info->parameters[index].takes == frontend::Parameter::Takes::local)
            local_bytes = plus(local_bytes, argument.size);
    }
    return local_bytes == 0 || local_bytes <= launch.limits().number(CL_DEVICE_LOCAL_MEM_SIZE) ||
           v.refuse(local_memory_over_limit,
                    "{} needs {} bytes, and CL_DEVICE_LOCAL_MEM_SIZE is {}",
                    "size local memory for one work-group, or make the groups smaller",
                    printable(kernel.function_name), local_bytes,
                    launch.limits().number(CL_DEVICE_LOCAL_MEM_SIZE));
}

bool check_dimensions(Verdict& v, const Launch& launch) {
    const cl_ulong limit = launch.limits().number(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS);
    return (launch.dimensions >= 1 && launch.dimensions <= limit) ||
           v.refuse(work_dimensions, "work_dim is {}", "pass the number of dimensions, 1 to {1}",
                    launch.dimensions, limit);
}

bool is_empty(const Launch& launch) {
    return api::is_empty_range(launch.global, launch.dimensions);
}

bool refuse_empty_range(Verdict& v, const Launch& launch) {
    return v.refuse(global_size, "global_work_size is {}",
                    "use 1 for a dimension that is not used, and skip the call for no work",
                    launch.global != nullptr ? sizes_text(launch.global, launch.dimensions)
                                             : "NULL");
}

bool check_global_range(Verdict& v, const Launch& launch) {
    if (launch.offset != nullptr && !is_at_least(*launch.queue.device, 1, 1))
        return v.refuse(global_offset, "the device has OpenCL 1.0", "pass NULL for the offset");
    const cl_ulong bits = launch.limits().number(CL_DEVICE_ADDRESS_BITS);
    const std::size_t limit = bits == 32 ? UINT32_MAX : SIZE_MAX;
    for (cl_uint i = 0; i < launch.dimensions; ++i) {
        const std::size_t size = launch.global[i];
        if (size > limit) {
            return v.refuse(global_size, "global_work_size[{}] is {}, on a {}-bit device{}",
                            "split the work over several launches", i, size, bits,
                            negative_slip(size));
        }
        if (launch.offset != nullptr && launch.offset[i] > limit - size) {
            return v.refuse(global_offset,
                            "global_work_offset[{}] {} + the size {} does not fit {} bits{}",
                            "pass a smaller offset, or NULL for none", i, launch.offset[i], size,
                            bits, negative_slip(launch.offset[i]));
        }
    }
    return true;
}

std::size_t vendor_group_limit(Kernel& kernel, const Device& device) {
    const Word number = device.name.number();
    std::atomic<Word>& slot = kernel.group_limits[number % kernel.group_limits.size()];
    Word known = slot.load(std::memory_order_relaxed);
    if (known >> 32 != number) {
        const auto limit = ask_driver_for<std::size_t, api::GetKernelWorkGroupInfo>(
            *kernel.platform, real_handle(kernel), real_handle(device), CL_KERNEL_WORK_GROUP_SIZE);
        known = number << 32 | std::min<Word>(limit.value_or(0), UINT32_MAX);
        slot.store(known, std::memory_order_relaxed);
    }
    return known & UINT32_MAX;
}

bool check_group_total(Verdict& v, const Launch& launch, const std::size_t* local,
                       std::size_t total) {
    std::size_t limit = launch.limits().number(CL_DEVICE_MAX_WORK_GROUP_SIZE);
    // A compiler makes a kernel fit the size that it requires.
    if (launch.required() == nullptr) {
        const profile::Profile* profile = launch.limits().profile();
        const std::size_t own = profile != nullptr
                                    ? profile->kernel_work_group_size
                                    : vendor_group_limit(launch.kernel, *launch.queue.device);
        if (own != 0) limit = std::min(limit, own);
    }
    if (total <= limit) return true;
    const bool swapped = std::ranges::equal(std::span(launch.global, launch.dimensions),
                                            std::span(local, launch.dimensions), std::less());
    return v.refuse(
        work_group_over_kernel_limit, "the local size {} makes {} work-items, and {} allows {}{}",
        "ask clGetKernelWorkGroupInfo for CL_KERNEL_WORK_GROUP_SIZE, or pass NULL",
        sizes_text(local, launch.dimensions), total, printable(launch.kernel.function_name), limit,
        swapped ? "; the global and the local size may be swapped" : "");
}

bool needs_whole_groups(const Launch& launch) {
    const Device& device = *launch.queue.device;
    if (!is_version_2(device) &&
        launch.limits().number(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) == CL_FALSE)
        // Arm's devices of OpenCL 1.2 have them as an extension.
        return is_at_least(device, 2, 0) ||
               !device.info->has_extension("cl_arm_non_uniform_work_group_size");
    return launch.info != nullptr && launch.info->uniform_groups;
}

bool check_whole_groups(Verdict& v, const Launch& launch, const std::size_t* local) {
    for (cl_uint i = 0; i < launch.dimensions; ++i) {
        const std::size_t global = launch.global[i];
        // Most local sizes are powers of two, and a division is slow.
        const std::size_t mask = local[i] - 1;
        const std::size_t rest = (local[i] & mask) == 0 ? global & mask : global % local[i];
        if (rest == 0) continue;
        if (!needs_whole_groups(launch)) return true;
        return v.refuse(work_group_not_divisor,
                        "global_work_size[{}] is {}, which is no multiple of the local size {}{}",
                        "round it up to {4}, and have the kernel return early beyond {1}", i,
                        global, local[i],
                        local[i] % global == 0
                            ? "; the global size counts work-items, not groups, and comes first"
                            : "",
                        plus(global - rest, local[i]));
    }
    return true;
}

bool check_required_size(Verdict& v, const Launch& launch) {
    const std::size_t* required = launch.required();
    if (required == nullptr) return true;
    const std::size_t* local = launch.local != nullptr ? launch.local : required;
    bool same = launch.local != nullptr || is_at_least(*launch.queue.device, 3, 0);
    for (cl_uint i = 0; i < 3; ++i)
        same = same && required[i] == (i < launch.dimensions ? local[i] : 1);
    return same || v.refuse(work_group_not_required_size,
                            "the local size is {}, and {} requires {}", "pass {2}",
                            launch.local != nullptr ? sizes_text(local, launch.dimensions) : "NULL",
                            printable(launch.kernel.function_name), sizes_text(required));
}

bool check_work_group(Verdict& v, const Launch& launch) {
    if (!check_required_size(v, launch)) return false;
    const std::size_t* local = launch.local != nullptr ? launch.local : launch.required();
    if (local == nullptr || launch.dimensions > 3) return true;
    std::size_t total = 1;
    for (cl_uint i = 0; i < launch.dimensions; ++i) total = times(total, local[i]);
    if (total == 0) {
        return v.refuse(work_group_empty, "local_work_size is {}",
                        "use 1 for a dimension that is not used, or NULL to let the driver choose",
                        sizes_text(local, launch.dimensions));
    }
    if (!check_group_total(v, launch, local, total) || !check_whole_groups(v, launch, local))
        return false;
    for (cl_uint i = 0; i < launch.dimensions; ++i) {
        const std::size_t limit = launch.limits().max_work_item_size(i);
        if (local[i] <= limit) continue;
        return v.refuse(work_item_size,
                        "local_work_size[{}] is {}, and CL_DEVICE_MAX_WORK_ITEM_SIZES allows {}",
                        "keep it at most {2}", i, local[i], limit);
    }
    return true;
}

bool check_launch_setup(Verdict& v, const Launch& launch) {
    const frontend::KernelInfo* info = launch.kernel.info;
    if (info != nullptr && std::ranges::any_of(info->parameters, is_limited) &&
        !check_kernel_limits(v, launch.kernel, *launch.queue.device))
        return false;
    return check_on_this_device(v, launch) && check_launch_arguments(v, launch) &&
           check_dimensions(v, launch);
}

bool check_nd_range(const api::EnqueueNDRangeKernel& args, Verdict& v) {
    const Launch launch{*args.command_queue,     *args.kernel,          args.work_dim,
                        args.global_work_offset, args.global_work_size, args.local_work_size};
    if (!check_launch_setup(v, launch)) return false;
    if (is_empty(launch))
        return is_at_least(*launch.queue.device, 2, 1) || refuse_empty_range(v, launch);
    return check_global_range(v, launch) && check_work_group(v, launch);
}

bool check_task(const api::EnqueueTask& args, Verdict& v) {
    const std::size_t one = 1;
    const Launch launch{*args.command_queue, *args.kernel, 1, nullptr, &one, &one};
    return check_launch_setup(v, launch) && check_required_size(v, launch);
}

bool check_suggestion(const api::GetKernelSuggestedLocalWorkSize& args, Verdict& v) {
    const Launch launch{*args.command_queue,     *args.kernel,          args.work_dim,
                        args.global_work_offset, args.global_work_size, nullptr};
    return check_launch_setup(v, launch) && (!is_empty(launch) || refuse_empty_range(v, launch)) &&
           check_global_range(v, launch) &&
           v.given(args.suggested_local_work_size, "suggested_local_work_size");
}

bool check_native_kernel(const api::EnqueueNativeKernel& args, Verdict& v) {
    if (!v.given(args.user_func, "user_func") ||
        !check_list_length(v, args.args_mem_loc, args.num_mem_objects, "args_mem_loc", true))
        return false;
    if ((args.args == nullptr) != (args.cb_args == 0)) {
        return v.refuse(native_kernel_arguments, "args is {} and cb_args is {}",
                        "pass a block and its size, or NULL and 0", args.args, args.cb_args);
    }
    for (cl_uint i = 0; i < args.num_mem_objects; ++i) {
        const Mem& mem = *find<Mem>(args.mem_list[i]);
        if (mem.described && mem.type != CL_MEM_OBJECT_BUFFER)
            return refuse_memory_type(v, mem, fmt::format("mem_list[{}]", i), "a buffer");
        const Word offset = to_word(args.args_mem_loc[i]) - to_word(args.args);
        if (range_fits(offset, sizeof(cl_mem), args.cb_args)) continue;
        return v.refuse(native_kernel_arguments, "args_mem_loc[{}] is outside the {} bytes of args",
                        "pass the address of the member that holds the cl_mem", i, args.cb_args);
    }
    return true;
}

void add_launch_checks(CheckTable& table) {
    table.add<check_nd_range, check_task, check_suggestion, check_native_kernel>();
}

constexpr std::array launch_rules{&arg_unset,
                                  &work_dimensions,
                                  &global_size,
                                  &global_offset,
                                  &work_group_empty,
                                  &work_group_not_required_size,
                                  &work_group_not_divisor,
                                  &work_group_over_kernel_limit,
                                  &work_item_size,
                                  &local_memory_over_limit,
                                  &kernel_arguments_over_limit,
                                  &constant_buffer_over_limit,
                                  &native_kernel_arguments};

} // namespace

constexpr Family launch_family{"Launches", launch_rules, add_launch_checks};

} // namespace clshim::checks
