#include "stubs/contexts.hpp"

#include "stubs/handlers.hpp"
#include "stubs/queries.hpp"

namespace clshim::stubs {
namespace {

void create_context(Invocation& call) {
    auto& context = call.created_as<Context>();
    if (context.devices.empty()) return call.fail(CL_DEVICE_NOT_FOUND);
    context.attach<ContextState>();
}

Answer context_devices(const Context& context) {
    Answer answer;
    for (const Ref<Device>& device : context.devices) answer.bytes += handle_of(device.get()).bytes;
    return answer;
}

constexpr Row<Context> context_info[]{
    {CL_CONTEXT_REFERENCE_COUNT, [](auto& c) { return reference_count(c); }},
    {CL_CONTEXT_NUM_DEVICES, [](auto& c) { return value<cl_uint>(c.devices.size()); }, since_1_1},
    {CL_CONTEXT_DEVICES, context_devices},
    {CL_CONTEXT_PROPERTIES, [](auto& c) { return values<Word>(c.properties); }},
};

void get_context_info(const api::GetContextInfo& args, Invocation& call) {
    answer_from(context_info, *args.context, call);
}

} // namespace

void add_context_handlers(Handlers& handlers) {
    handlers.add_for<api::CreateContext, api::CreateContextFromType>(create_context);
    handlers.add<get_context_info>();
    handlers.accept<api::RetainContext, api::ReleaseContext>();
}

} // namespace clshim::stubs
