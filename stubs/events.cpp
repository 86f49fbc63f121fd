#include "stubs/handlers.hpp"
#include "stubs/queries.hpp"
#include "stubs/scheduler.hpp"

namespace clshim::stubs {
namespace {

void create_user_event(Invocation& call) { open_user_event(call.created_as<Event>()); }

void set_event_status(const api::SetUserEventStatus& args, Invocation& /*call*/) {
    set_user_status(*args.event, args.execution_status);
}

void wait_for_events(const api::WaitForEvents& args, Invocation& call) {
    call.status = wait_for({args.event_list, args.num_events});
}

void set_event_callback(const api::SetEventCallback& args, Invocation& /*call*/) {
    add_callback(*args.event, args.command_exec_callback_type, args.pfn_notify, args.user_data);
}

constexpr Row<Event*> event_info[]{
    {CL_EVENT_COMMAND_QUEUE, [](auto& e) { return handle_of(e->queue()); }},
    {CL_EVENT_CONTEXT, [](auto& e) { return handle_of(e->context); }, since_1_1},
    {CL_EVENT_COMMAND_TYPE, [](auto& e) { return value<cl_command_type>(e->command_type); }},
    {CL_EVENT_COMMAND_EXECUTION_STATUS, [](auto& e) { return value<cl_int>(poll(*e)); }},
    {CL_EVENT_REFERENCE_COUNT, [](auto& e) { return reference_count(*e); }},
};

void get_event_info(const api::GetEventInfo& args, Invocation& call) {
    answer_from(event_info, args.event.get(), call);
}

template <cl_int status>
Answer time_of(const Event& event) {
    const auto time = profiling_time(event, status);
    return time ? value<cl_ulong>(*time) : refusal(CL_PROFILING_INFO_NOT_AVAILABLE);
}

constexpr Row<Event> profiling_info[]{
    {CL_PROFILING_COMMAND_QUEUED, time_of<CL_QUEUED>},
    {CL_PROFILING_COMMAND_SUBMIT, time_of<CL_SUBMITTED>},
    {CL_PROFILING_COMMAND_START, time_of<CL_RUNNING>},
    {CL_PROFILING_COMMAND_END, time_of<CL_COMPLETE>},
    {CL_PROFILING_COMMAND_COMPLETE, time_of<CL_COMPLETE>, since_2_0},
};

void get_profiling_info(const api::GetEventProfilingInfo& args, Invocation& call) {
    const Ref<Event> event = args.event.get();
    answer_from(profiling_info, *event, call);
    // Some programs wait by asking until the times are there.
    if (call.status == CL_PROFILING_INFO_NOT_AVAILABLE) poll(*event);
}

} // namespace

void add_event_handlers(Handlers& handlers) {
    handlers.add_for<api::CreateUserEvent>(create_user_event);
    handlers.add<set_event_status, wait_for_events, set_event_callback, get_event_info,
                 get_profiling_info>();
    handlers.accept<api::RetainEvent, api::ReleaseEvent>();
}

} // namespace clshim::stubs
