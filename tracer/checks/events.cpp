// Events and profiling. Wait lists are lists of handles like any other.
#include "core/api/enums.hpp"
#include "core/model/lock.hpp"
#include "tracer/checks/devices.hpp"
#include "tracer/checks/family.hpp"

namespace clshim::checks {
namespace {

constexpr Rule event_not_user_event{"event-not-user-event", "CL_INVALID_EVENT",
                                    "was given the event of a command",
                                    "Only an event from clCreateUserEvent can be set."};
constexpr Rule event_status_invalid{
    "event-status-invalid", "CL_INVALID_VALUE", "was given a status that it does not accept",
    "A user event is set to CL_COMPLETE or to a negative error. A callback is for CL_COMPLETE, or "
    "from OpenCL 1.2 on for CL_SUBMITTED or CL_RUNNING."};
constexpr Rule user_event_set_twice{"user-event-set-twice", "CL_INVALID_OPERATION",
                                    "was given a user event that is already set",
                                    "A user event is set once and cannot be reset."};
constexpr Rule profiling_not_enabled{
    "profiling-not-enabled", "CL_PROFILING_INFO_NOT_AVAILABLE",
    "was asked for times that nothing recorded",
    "Only commands in a queue with CL_QUEUE_PROFILING_ENABLE have times. User events have none."};

std::string execution_status_text(cl_int status) {
    return api::enum_text(status, api::Group::command_execution_status);
}

bool check_user_status(const api::SetUserEventStatus& args, Verdict& v) {
    const Event& event = *args.event;
    if (event.command_type != CL_COMMAND_USER) {
        return v.refuse(Charge(event_not_user_event).on(event), "{} is no user event",
                        "pass an event from clCreateUserEvent", event.label());
    }
    if (args.execution_status > CL_COMPLETE) {
        return v.refuse(event_status_invalid, "execution_status is {}",
                        "pass CL_COMPLETE, or a negative number to cancel what waits",
                        execution_status_text(args.execution_status));
    }
    Origin set;
    {
        const ModelLock lock;
        set = event.status_set;
    }
    return !set || v.refuse(Charge(user_event_set_twice).after(&event, "was set", set),
                            "{} already has its status", "create a new user event for each use",
                            event.label());
}

bool check_event_callback(const api::SetEventCallback& args, Verdict& v) {
    const cl_int type = args.command_exec_callback_type;
    const bool early =
        (type == CL_SUBMITTED || type == CL_RUNNING) &&
        any_device(*args.event, [](const Device& each) { return is_at_least(each, 1, 2); });
    return v.given(args.pfn_notify, "pfn_notify") &&
           (type == CL_COMPLETE || early ||
            v.refuse(event_status_invalid, "command_exec_callback_type is {}",
                     "pass CL_COMPLETE, which also reports a failure",
                     execution_status_text(type)));
}

bool check_marker(const api::EnqueueMarker& args, Verdict& v) {
    return v.given(args.event, "event");
}

bool check_profiling_query(const api::GetEventProfilingInfo& args, Verdict& v) {
    const Queue* queue = args.event->queue();
    if (queue == nullptr) {
        return v.refuse(Charge(profiling_not_enabled).on(*args.event), "{} is a user event",
                        "ask about the event of a command", args.event->label());
    }
    return (queue->flags & CL_QUEUE_PROFILING_ENABLE) != 0 ||
           v.refuse(Charge(profiling_not_enabled).on(*queue),
                    "{} is in {}, which lacks CL_QUEUE_PROFILING_ENABLE",
                    "create the queue with CL_QUEUE_PROFILING_ENABLE", args.event->label(),
                    queue->label());
}

void add_event_checks(CheckTable& table) {
    table.add<check_user_status, check_event_callback, check_marker, check_profiling_query>();
}

constexpr std::array event_rules{&event_not_user_event, &event_status_invalid,
                                 &user_event_set_twice, &profiling_not_enabled};

} // namespace

constexpr Family event_family{"Events", event_rules, add_event_checks};

} // namespace clshim::checks
