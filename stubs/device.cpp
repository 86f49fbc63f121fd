#include "stubs/device.hpp"

#include "stubs/handlers.hpp"
#include "stubs/scheduler.hpp"

namespace clshim::stubs {
namespace {

constinit Handlers device_handlers;

struct ExtensionFunction {
    api::CallId id;
    std::string_view extension;
};

constexpr std::array<ExtensionFunction, 5> extension_functions{{
    {api::CreateCommandQueueWithPropertiesKHR::id, "cl_khr_create_command_queue"},
    {api::GetKernelSubGroupInfoKHR::id, "cl_khr_subgroups"},
    {api::GetKernelSubGroupInfoKHR::id, "cl_intel_subgroups"},
    {api::GetKernelSuggestedLocalWorkSizeKHR::id, "cl_khr_suggested_local_work_size"},
    {api::CreateBufferNV::id, "cl_nv_create_buffer"},
}};

} // namespace

void configure(const Settings& settings) {
    set_schedule(settings.value(option::schedule) == "late" ? Schedule::late : Schedule::eager);
    for (const auto add :
         {add_device_handlers, add_context_handlers, add_queue_handlers, add_event_handlers,
          add_memory_handlers, add_sampler_handlers, add_transfer_handlers, add_svm_handlers,
          add_program_handlers, add_kernel_handlers, add_launch_handlers, add_destructor_handlers})
        add(device_handlers);
}

void answer(Invocation& call) {
    const Stage handler = device_handlers.by_id[index_of(call.signature.behaves_as)];
    if (handler == nullptr || !call.handles_known) return call.fail(CL_INVALID_OPERATION);
    handler(call);
}

bool implements(const api::Signature& function) {
    return device_handlers.by_id[index_of(function.behaves_as)] != nullptr;
}

bool offers(const Platform& platform, const api::Signature& function) {
    for (const auto& [id, extension] : extension_functions) {
        for (const Device* device : platform.devices) {
            if (id == function.id && device->info->has_extension(extension)) return true;
        }
    }
    return false;
}

} // namespace clshim::stubs
