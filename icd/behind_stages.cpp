// Which calls the model answers in the driver's place, and which reach the driver changed. The
// driver knows one device, so it cannot be asked anything that tells the profiles' devices apart.
#include <algorithm>

#include "core/model/vendor.hpp"
#include "core/pipeline/tracking.hpp"
#include "icd/behind.hpp"
#include "icd/entry.hpp"
#include "stubs/device.hpp"

namespace clshim::icd::behind {
namespace {

template <class Call>
void answer_from_model(const Call& /*args*/, Invocation& call) {
    stubs::answer(call);
}

template <class Call>
void create_context(const Call& args, Invocation& call) {
    describe_created(call);
    if (call.created_as<Context>().devices.empty()) return call.fail(CL_DEVICE_NOT_FOUND);
    const std::array<cl_context_properties, 3> properties{
        CL_CONTEXT_PLATFORM, static_cast<cl_context_properties>(call.platform->real), 0};
    call.result = to_word(call_driver<api::CreateContext>(*call.platform, properties.data(), 1,
                                                          &driver().device, args.pfn_notify,
                                                          args.user_data, &call.status));
}

// Only the driver knows its default queue on the device.
void answer_about_queue(const api::GetCommandQueueInfo& args, Invocation& call) {
    args.param_name == CL_QUEUE_DEVICE_DEFAULT ? call.proceed() : stubs::answer(call);
}

// NVIDIA's flags only say where the bytes should live.
void create_nvidia_buffer(const api::CreateBufferNV& args, Invocation& call) {
    call.result =
        to_word(call_driver<api::CreateBuffer>(*call.platform, real_handle(*args.context),
                                               args.flags, args.size, args.host_ptr, &call.status));
}

// The front end has no word on a kernel that the driver's own macros made another.
template <class Call>
void answer_about_kernel(const Call& args, Invocation& call) {
    args.kernel->info != nullptr ? stubs::answer(call) : call.proceed();
}

std::size_t driver_group_limit(const Kernel& kernel) {
    return ask_driver_for<std::size_t, api::GetKernelWorkGroupInfo>(
               *kernel.platform, real_handle(kernel), driver().device, CL_KERNEL_WORK_GROUP_SIZE)
        .value_or(SIZE_MAX);
}

void answer_about_groups(const api::GetKernelWorkGroupInfo& args, Invocation& call) {
    answer_about_kernel(args, call);
    if (!call.succeeded() || args.param_name != CL_KERNEL_WORK_GROUP_SIZE ||
        args.param_value == nullptr)
        return;
    const Device& device = args.device ? *args.device : *args.kernel->program()->builds[0].device;
    auto& size = *static_cast<std::size_t*>(args.param_value);
    size = std::min({size, driver_group_limit(*args.kernel),
                     device.info->number(CL_DEVICE_MAX_WORK_GROUP_SIZE)});
}

// Left to itself, the driver may choose larger work-groups than the profile's device could, and
// overrun the local arrays that a kernel sized for that device.
void choose_local_size(const api::EnqueueNDRangeKernel& args, Invocation& call) {
    if (args.local_work_size != nullptr || args.global_work_size == nullptr ||
        args.kernel->info == nullptr || args.work_dim > 3)
        return call.proceed();
    Size3 size{1, 1, 1};
    std::array<Word, 6> words{args.command_queue.value,
                              args.kernel.value,
                              args.work_dim,
                              to_word(args.global_work_offset),
                              to_word(args.global_work_size),
                              to_word(size.data())};
    Invocation question(api::signature_of(api::GetKernelSuggestedLocalWorkSize::id), words.data(),
                        call.site);
    look_up_handles(question);
    stubs::answer(question);

    ChangedArguments changed(call);
    if (size[0] * size[1] * size[2] <= driver_group_limit(*args.kernel))
        changed.set("local_work_size", to_word(size.data()));
    call.proceed();
}

template <class... Calls>
void leave_to_model(Pipeline& pipeline) {
    add<answer_from_model<Calls>...>(pipeline);
}

} // namespace

void add_stages(Pipeline& pipeline) {
    using namespace api;
    leave_to_model<GetPlatformInfo, GetDeviceIDs, GetDeviceInfo, CreateSubDevices, RetainDevice,
                   ReleaseDevice, GetContextInfo, GetSupportedImageFormats, GetProgramBuildInfo>(
        pipeline);
    add<create_context<CreateContext>, create_context<CreateContextFromType>, answer_about_queue,
        create_nvidia_buffer, answer_about_kernel<GetKernelInfo>,
        answer_about_kernel<GetKernelArgInfo>, answer_about_kernel<GetKernelSuggestedLocalWorkSize>,
        answer_about_groups, choose_local_size>(pipeline);
    add_program_stages(pipeline);
    add_kept_build_stages(pipeline);
}

} // namespace clshim::icd::behind
