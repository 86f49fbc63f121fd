#include "tracer/faults/effects.hpp"

#include <algorithm>

#include "core/model/lock.hpp"
#include "core/model/registry.hpp"
#include "core/pipeline/answer.hpp"
#include "core/support/thread_state.hpp"
#include "tracer/checks/handles.hpp"
#include "tracer/record/recorder.hpp"

namespace clshim::faults {
namespace {

// On a program whose build failed, or on the event of a failed command.
struct Failed : Attachment {
    static constexpr Slot slot = faults;
    cl_int code = CL_SUCCESS;
};

std::atomic<bool> any_failed = false;

void set_failure(Object& object, cl_int code) {
    const ModelLock lock;
    object.attach<Failed>().code = code;
    any_failed = true;
}

cl_int failure_of(const Object* object) {
    if (!any_failed || object == nullptr) return CL_SUCCESS;
    const ModelLock lock;
    const Failed* failed = object->attached<Failed>();
    return failed != nullptr ? failed->code : CL_SUCCESS;
}

bool has_failed_event(std::span<const cl_event> events) {
    return any_failed && std::ranges::any_of(events, [](cl_event event) {
               return failure_of(find<Event>(event)) != CL_SUCCESS;
           });
}

// A program may be spinning until its callback comes.
void end_build_in_failure(const Invocation& call) {
    const bool links = call.signature.id == api::LinkProgram::id;
    if (!links && call.handles_known) set_failure(*call.objects[0], call.status);
    const int data = call.signature.index_of("user_data");
    const auto notify = from_word<api::program_notify_fn>(call.args[data - 1]);
    if (notify == nullptr) return;
    const InsideScope as_program(false);
    notify(from_word<cl_program>(links ? 0 : call.args[0]), from_word<void*>(call.args[data]));
}

void forget_failed_build(Invocation& call) {
    if (failure_of(call.objects[0]) != CL_SUCCESS) set_failure(*call.objects[0], CL_SUCCESS);
    call.proceed();
}

void show_failed_build(const api::GetProgramBuildInfo& args, Invocation& call) {
    static constexpr char log[] = "error: clshim made this build fail, as --fail asked\n";
    static constexpr cl_build_status status = CL_BUILD_ERROR;
    if (call.handles_known && failure_of(args.program.get()) != CL_SUCCESS) {
        if (args.param_name == CL_PROGRAM_BUILD_LOG) return give_answer(call, {{log, sizeof log}});
        if (args.param_name == CL_PROGRAM_BUILD_STATUS)
            return give_answer(call, {{reinterpret_cast<const char*>(&status), sizeof status}});
    }
    call.proceed();
}

void pass_failure_on(Invocation& call) {
    if (!has_failed_event(call.wait_list())) return call.proceed();
    fail_command(call, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "a failed event");
}

void show_failure_to_wait(const api::WaitForEvents& args, Invocation& call) {
    if (args.event_list == nullptr || !has_failed_event({args.event_list, args.num_events}))
        return call.proceed();
    fail_call(call, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "a failed event");
}

void show_failed_status(const api::GetEventInfo& args, Invocation& /*call*/) {
    auto* status = static_cast<cl_int*>(args.param_value);
    if (args.param_name == CL_EVENT_COMMAND_EXECUTION_STATUS && status != nullptr &&
        *status == CL_COMPLETE)
        *status = failure_of(args.event.get());
}

void show_failure_to_callback(Invocation& call) {
    if (call.args[1] == CL_COMPLETE) call.args[1] = to_word(failure_of(call.objects[0]));
    call.proceed();
}

void withhold_times(const api::GetEventProfilingInfo& args, Invocation& call) {
    if (failure_of(args.event.get()) == CL_SUCCESS) return call.proceed();
    fail_call(call, CL_PROFILING_INFO_NOT_AVAILABLE, "a failed event");
}

} // namespace

void fail_call(Invocation& call, cl_int code, std::string_view cause) {
    record::note(format::NoteKind::injected, cause);
    // These still happen. Otherwise the object would leak, or commands would go on using memory
    // that the program now frees, through no fault of its own.
    const std::string_view name = call.signature.name;
    if (name.starts_with("clRelease") || name == "clFinish" || name == "clWaitForEvents") {
        call.proceed();
        if (!call.succeeded()) return;
    }
    call.fail(code);
    checks::remember_failure(call);
    if (code == CL_BUILD_PROGRAM_FAILURE || code == CL_COMPILE_PROGRAM_FAILURE ||
        code == CL_LINK_PROGRAM_FAILURE) {
        if (call.signature.index_of("pfn_notify") != api::no_param) end_build_in_failure(call);
    }
}

// The driver still runs the command: vendors' drivers hang or crash on real failed events.
void fail_command(Invocation& call, cl_int code, std::string_view cause) {
    if (call.blocks()) return fail_call(call, code, cause);
    record::note(format::NoteKind::injected, cause);
    call.proceed();
    if (call.succeeded() && call.event) set_failure(*call.event, code);
}

void add_aftermath(Pipeline& pipeline) {
    pipeline.add(api::BuildProgram::id, forget_failed_build);
    pipeline.add(api::CompileProgram::id, forget_failed_build);
    pipeline.add(api::EventNotify::id, show_failure_to_callback);
    pipeline.add<show_failed_build, show_failure_to_wait, withhold_times>();
    pipeline.add_after_success<show_failed_status>();
    pipeline.add_where([](const api::Signature& s) { return s.wait_list_param != api::no_param; },
                       pass_failure_on);
}

} // namespace clshim::faults
