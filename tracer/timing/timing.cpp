#include "tracer/timing/timing.hpp"

#include "core/model/registry.hpp"
#include "core/model/vendor.hpp"
#include "core/pipeline/tracking.hpp"
#include "core/settings/session.hpp"
#include "core/support/error.hpp"
#include "tracer/record/clock.hpp"
#include "tracer/record/recorder.hpp"
#include "tracer/timing/disguise.hpp"

namespace clshim::timing {
namespace {

void describe_command(Command& command, const Invocation& call, const Timeline& timeline) {
    command.note.call_id = index_of(call.signature.id);
    command.note.tid = record::thread_id();
    command.note.queue = timeline.queue.name;
    command.platform = call.platform;
    if (call.signature.params[1].type.kind == api::Kind::kernel) {
        const auto& kernel = *static_cast<const Kernel*>(call.objects[1]);
        command.note.kernel = kernel.name;
        if (record::readable_log() != nullptr) command.function = kernel.function_name;
    } else if (const Transfer* transfer = call.transfer()) {
        command.note.bytes = transfer->bytes();
    }
}

// Each of these two proceeds, and returns whether the command now holds an event.
bool enqueue_on_stub(Invocation& call, Command& command) {
    const bool own = !call.event;
    if (own) call.event = static_cast<Event*>(make_child(call, api::Kind::event).get());
    command.stub_event = call.event;
    call.proceed();
    if (own) call.event = {};
    return call.succeeded();
}

bool enqueue_on_vendor(Invocation& call, Command& command) {
    Word& event = call.args[call.signature.event_param];
    command.shared = event != 0;
    if (!command.shared) event = to_word(&command.vendor_event);
    call.proceed();
    if (!command.shared) event = 0;
    if (!call.succeeded()) return false;
    if (!command.shared) return command.vendor_event != nullptr;
    command.vendor_event = *from_word<cl_event*>(event);
    return command.vendor_event != nullptr &&
           call_driver<api::RetainEvent>(*call.platform, command.vendor_event) == CL_SUCCESS;
}

void time_command(Invocation& call) {
    Timeline* timeline = call.handles_known ? timeline_of(call.subject) : nullptr;
    // A marker must be given an event, and the driver is the one to say so.
    if (timeline == nullptr || (call.signature.id == api::EnqueueMarker::id && call.args[1] == 0))
        return call.proceed();
    const Ref<Queue> queue = &timeline->queue;
    Command command;
    describe_command(command, call, *timeline);
    command.note.called_ns = record::system_time_ns();
    const bool on_stub = call.route == Route::stub;
    if (!(on_stub ? enqueue_on_stub(call, command) : enqueue_on_vendor(call, command))) return;
    command.returned_ns = record::system_time_ns();
    add(*timeline, std::move(command));
    if (on_stub || call.blocks()) collect(*timeline);
}

void collect_for(const Object* object) {
    Timeline* timeline = timeline_of(object);
    if (timeline == nullptr) return;
    const Ref<Queue> queue = &timeline->queue;
    collect(*timeline);
    if (object->kind == api::Kind::event) collect_if_stray(*static_cast<const Event*>(object));
}

void after_finish(const api::Finish& args, Invocation& /*call*/) {
    collect_for(args.command_queue.object);
}

void after_wait(const api::WaitForEvents& args, Invocation& /*call*/) {
    for (cl_event event : std::span(args.event_list, args.num_events))
        collect_for(find<Event>(event));
}

void after_poll(const api::GetEventInfo& args, Invocation& /*call*/) {
    if (args.param_name == CL_EVENT_COMMAND_EXECUTION_STATUS && args.param_value != nullptr &&
        *static_cast<const cl_int*>(args.param_value) == CL_COMPLETE)
        collect_for(args.event.object);
}

void after_queue_release(const api::ReleaseCommandQueue& args, Invocation& /*call*/) {
    Timeline* timeline = timeline_of(args.command_queue.object);
    if (timeline != nullptr && args.command_queue->references == 1) collect_when_done(*timeline);
}

// Only this call runs commands of the stub device whose queue the program has released.
void after_user_status(const api::SetUserEventStatus& /*args*/, Invocation& call) {
    if (call.route == Route::stub) collect_all();
}

} // namespace

void install(Pipeline& pipeline, const Settings& settings, StubDevice stub) {
    if (!settings.has(option::timing)) return;
    if (!record::is_tracing() && record::readable_log() == nullptr) {
        if (session::is_incomplete(settings)) return;
        throw Error("device times have nowhere to go; set CLSHIM_OUTPUT or CLSHIM_LOG");
    }
    stub_device = stub;
    start_timelines();
    add_disguise(pipeline);
    pipeline.add_where([](const api::Signature& each) { return each.event_param != api::no_param; },
                       time_command);
    pipeline.add_after_success<after_finish, after_wait, after_poll, after_queue_release,
                               after_user_status>();
}

} // namespace clshim::timing
