// Creating and querying kernels.
#include <algorithm>
#include <cstring>

#include "core/frontend/sub_groups.hpp"
#include "core/model/kernel_info.hpp"
#include "core/model/lock.hpp"
#include "core/model/registry.hpp"
#include "core/pipeline/tracking.hpp"
#include "stubs/handlers.hpp"
#include "stubs/queries.hpp"

namespace clshim::stubs {
namespace {

using frontend::Parameter;

void create_kernel(Invocation& call) {
    if (call.created_as<Kernel>().info == nullptr) call.fail(CL_INVALID_KERNEL_NAME);
}

void create_all_kernels(const api::CreateKernelsInProgram& args, Invocation& call) {
    const auto module = args.program->executable();
    const std::size_t count = module->kernels.size();
    if (args.num_kernels_ret != nullptr) *args.num_kernels_ret = static_cast<cl_uint>(count);
    for (std::size_t i = 0; args.kernels != nullptr && i < count; ++i) {
        const Ref<Object> child = make_child(call, api::Kind::kernel);
        auto& kernel = static_cast<Kernel&>(*child);
        describe_kernel(kernel, *args.program, module->kernels[i].name);
        publish(kernel, 0);
        args.kernels[i] = kernel.cl_handle();
    }
}

// The specification gives attributes only for a kernel from source.
Answer kernel_attributes(const Kernel& kernel) {
    return text(kernel.program()->from != Program::From::binary ? kernel.info->attributes : "");
}

constexpr Row<Kernel> kernel_info[]{
    {CL_KERNEL_FUNCTION_NAME, [](auto& k) { return text(k.function_name); }},
    {CL_KERNEL_NUM_ARGS, [](auto& k) { return value<cl_uint>(k.arguments.size()); }},
    {CL_KERNEL_REFERENCE_COUNT, [](auto& k) { return reference_count(k); }},
    {CL_KERNEL_CONTEXT, [](auto& k) { return handle_of(k.context); }},
    {CL_KERNEL_PROGRAM, [](auto& k) { return handle_of(k.program()); }},
    {CL_KERNEL_ATTRIBUTES, kernel_attributes, since_1_2},
};

void get_kernel_info(const api::GetKernelInfo& args, Invocation& call) {
    answer_from(kernel_info, *args.kernel, call);
}

constexpr Row<Parameter> argument_info[]{
    {CL_KERNEL_ARG_ADDRESS_QUALIFIER,
     [](auto& p) { return value<cl_kernel_arg_address_qualifier>(p.address_qualifier); }},
    {CL_KERNEL_ARG_ACCESS_QUALIFIER,
     [](auto& p) { return value<cl_kernel_arg_access_qualifier>(p.access_qualifier); }},
    {CL_KERNEL_ARG_TYPE_NAME, [](auto& p) { return text(p.type_name); }},
    {CL_KERNEL_ARG_TYPE_QUALIFIER,
     [](auto& p) { return value<cl_kernel_arg_type_qualifier>(p.type_qualifier); }},
    {CL_KERNEL_ARG_NAME, [](auto& p) { return text(p.name); }},
};

void get_argument_info(const api::GetKernelArgInfo& args, Invocation& call) {
    answer_from(argument_info, args.kernel->info->parameters.at(args.arg_index), call);
}

// A kernel on one device, and the input of a sub-group query.
struct Placed {
    Placed(const Kernel& of, const Device* on)
        : kernel(of), info(*info_on(of, on)),
          device(*(on != nullptr ? on : of.program()->builds[0].device.get())->info) {}

    std::size_t required_items() const {
        const Size3& size = info.required_group_size;
        return size[0] * size[1] * size[2];
    }
    // A compiler fits a kernel to the size that it requires, as far as the device allows.
    std::size_t group_limit() const {
        return std::max(device.profile()->kernel_work_group_size,
                        std::min(required_items(), device.number(CL_DEVICE_MAX_WORK_GROUP_SIZE)));
    }
    std::size_t preferred_multiple() const { return device.profile()->kernel_work_group_multiple; }
    std::size_t sub_group_size() const {
        if (const std::size_t required = frontend::required_sub_group_size(info)) return required;
        const auto listed = frontend::sub_group_sizes(device);
        return std::max<std::size_t>(listed.empty() ? preferred_multiple() : listed.back(), 1);
    }
    Answer if_intel(const Answer& answer) const {
        return device.has_extension("cl_intel_required_subgroup_size") ? answer
                                                                       : refusal(CL_INVALID_VALUE);
    }
    std::size_t sub_groups_in(std::size_t items) const {
        return (items + sub_group_size() - 1) / sub_group_size();
    }
    std::size_t input_product() const {
        std::size_t product = 1;
        for (const std::size_t factor : input) product *= factor;
        return product;
    }

    const Kernel& kernel;
    const frontend::KernelInfo& info;
    const profile::DeviceInfo& device;
    std::span<const std::size_t> input;
    std::size_t dimensions_wanted = 0;
};

Answer local_memory(const Placed& placed) {
    cl_ulong size = placed.info.local_memory;
    for (std::size_t i = 0; i < placed.kernel.arguments.size(); ++i) {
        if (placed.kernel.info->parameters[i].takes == Parameter::Takes::local)
            size += placed.kernel.arguments[i].size;
    }
    return value<cl_ulong>(size);
}

// CL_KERNEL_GLOBAL_WORK_SIZE is for built-in kernels, of which there are none.
constexpr Row<Placed> work_group_info[]{
    {CL_KERNEL_WORK_GROUP_SIZE, [](auto& p) { return value<size_t>(p.group_limit()); }},
    {CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
     [](auto& p) { return values<size_t>(p.info.required_group_size); }},
    {CL_KERNEL_LOCAL_MEM_SIZE, local_memory},
    {CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
     [](auto& p) { return value<size_t>(p.preferred_multiple()); }, since_1_1},
    {CL_KERNEL_PRIVATE_MEM_SIZE, [](auto& p) { return value<cl_ulong>(p.info.private_memory); },
     since_1_1},
    {CL_KERNEL_SPILL_MEM_SIZE_INTEL, [](auto& p) { return p.if_intel(value<cl_ulong>(0)); }},
};

void get_work_group_info(const api::GetKernelWorkGroupInfo& args, Invocation& call) {
    answer_from(work_group_info, Placed(*args.kernel, args.device.get()), call);
}

// Zeros if no work-group has that many sub-groups.
Answer size_for_sub_groups(const Placed& placed) {
    const std::size_t count = placed.input_product();
    Size3 size{count * placed.sub_group_size(), 1, 1};
    if (placed.required_items() != 0) size = placed.info.required_group_size;
    const std::span used(size.data(), placed.dimensions_wanted);
    std::size_t items = 1;
    for (const std::size_t factor : used) items *= factor;
    if (count == 0 || placed.sub_groups_in(items) != count || items > placed.group_limit())
        size = {};
    return values<size_t>(used);
}

constexpr Row<Placed> sub_group_info[]{
    {CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
     [](auto& p) { return value<size_t>(std::min(p.input_product(), p.sub_group_size())); }},
    {CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE,
     [](auto& p) { return value<size_t>(p.sub_groups_in(p.input_product())); }},
    {CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, size_for_sub_groups, since_2_1},
    {CL_KERNEL_MAX_NUM_SUB_GROUPS,
     [](auto& p) { return value<size_t>(p.sub_groups_in(p.group_limit())); }, since_2_1},
    {CL_KERNEL_COMPILE_NUM_SUB_GROUPS, [](auto&) { return value<size_t>(0); }, since_2_1},
    {CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL,
     [](auto& p) { return p.if_intel(value<size_t>(frontend::required_sub_group_size(p.info))); }},
};

void get_sub_group_info(const api::GetKernelSubGroupInfo& args, Invocation& call) {
    Placed placed(*args.kernel, args.device.get());
    if (args.input_value != nullptr) {
        placed.input = {static_cast<const std::size_t*>(args.input_value),
                        args.input_value_size / sizeof(std::size_t)};
    }
    placed.dimensions_wanted =
        std::clamp<std::size_t>(args.param_value_size / sizeof(std::size_t), 1, 3);
    answer_from(sub_group_info, placed, call);
}

// The largest groups that divide the range, favouring the first dimension.
void suggest_local_size(const api::GetKernelSuggestedLocalWorkSize& args, Invocation& /*call*/) {
    const Placed placed(*args.kernel, args.command_queue->device.get());
    std::size_t room = placed.group_limit();
    for (cl_uint i = 0; i < args.work_dim; ++i) {
        std::size_t size = std::min({room, placed.device.max_work_item_size(i),
                                     std::max<std::size_t>(args.global_work_size[i], 1)});
        while (args.global_work_size[i] % size != 0) --size;
        room /= size;
        args.suggested_local_work_size[i] =
            placed.required_items() != 0 ? placed.info.required_group_size[i] : size;
    }
}

} // namespace

void add_kernel_handlers(Handlers& handlers) {
    using namespace api;
    handlers.add_for<CreateKernel, CloneKernel>(create_kernel);
    handlers.add<create_all_kernels, get_kernel_info, get_argument_info, get_work_group_info,
                 get_sub_group_info, suggest_local_size>();
    handlers.accept<RetainKernel, ReleaseKernel, SetKernelArg, SetKernelArgSVMPointer,
                    SetKernelExecInfo>();
}

} // namespace clshim::stubs
