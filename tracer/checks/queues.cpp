// Command queues.
#include "core/api/enums.hpp"
#include "core/api/lists.hpp"
#include "core/model/registry.hpp"
#include "tracer/checks/devices.hpp"
#include "tracer/checks/family.hpp"
#include "tracer/checks/properties.hpp"

namespace clshim::checks {
namespace {

constexpr Rule queue_properties_invalid{
    "queue-properties-invalid", "CL_INVALID_VALUE", "was given properties that no queue can have",
    "A device-side queue needs clCreateCommandQueueWithProperties and is always out of order. Only "
    "such a queue can be the default or have a size."};
constexpr Rule queue_properties_unsupported{
    "queue-properties-unsupported", "CL_INVALID_QUEUE_PROPERTIES",
    "was given properties that the device does not support",
    "Out-of-order execution and device-side queues are optional."};
constexpr Rule default_queue_unsuitable{
    "default-queue-unsuitable", "CL_INVALID_COMMAND_QUEUE",
    "was given a queue that cannot be the default",
    "The default queue is a device-side queue of the same device."};
constexpr Rule device_queues_over_limit{
    "device-queues-over-limit", "CL_OUT_OF_RESOURCES",
    "was asked for one device-side queue too many",
    "A context has at most CL_DEVICE_MAX_ON_DEVICE_QUEUES of them for each device, which is often "
    "1. Asking for the default queue again gives the existing one, and does not count."};

constexpr cl_command_queue_properties host_queue_flags =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
constexpr cl_command_queue_properties all_queue_flags =
    host_queue_flags | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;

std::string queue_flags_text(cl_command_queue_properties flags) {
    return api::bits_text(flags, api::Group::cl_command_queue_properties);
}

bool check_queue_flags(Verdict& v, const Device& device, cl_command_queue_properties flags,
                       cl_command_queue_properties allowed) {
    const auto wrong = flags & ~allowed & (v.core_only() ? ~Word{0} : all_queue_flags);
    if (wrong != 0) {
        return v.refuse(queue_properties_invalid, "the properties are {}", "leave out {1}",
                        queue_flags_text(flags), queue_flags_text(wrong));
    }
    const bool on_device = (flags & CL_QUEUE_ON_DEVICE) != 0;
    const cl_device_info query =
        on_device ? CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES : CL_DEVICE_QUEUE_ON_HOST_PROPERTIES;
    const cl_command_queue_properties supported = device.info->number(query);
    if ((on_device && supported == 0) || (flags & host_queue_flags & ~supported) != 0) {
        return v.refuse(queue_properties_unsupported, "the properties are {}, and {} is {}",
                        "ask for {1} first, and do without the rest", queue_flags_text(flags),
                        api::enum_text(query), queue_flags_text(supported));
    }
    const cl_command_queue_properties implied =
        (on_device ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0) |
        ((flags & CL_QUEUE_ON_DEVICE_DEFAULT) != 0 ? CL_QUEUE_ON_DEVICE : 0);
    return (implied & ~flags) == 0 ||
           v.refuse(queue_properties_invalid, "the properties are {}", "add {1}",
                    queue_flags_text(flags), queue_flags_text(implied & ~flags));
}

bool check_create_queue(const api::CreateCommandQueue& args, Verdict& v) {
    return check_queue_flags(v, *args.device, args.properties, host_queue_flags);
}

bool check_device_queue_count(Verdict& v, const Context& context, const Device& device,
                              cl_command_queue_properties flags) {
    if ((flags & CL_QUEUE_ON_DEVICE) == 0) return true;
    cl_ulong count = 0;
    bool exists = false;
    for_each_object([&](const Object& object) {
        if (object.kind != api::Kind::queue || object.context != &context || object.references == 0)
            return;
        const auto& queue = static_cast<const Queue&>(object);
        if (queue.device.get() != &device || (queue.flags & CL_QUEUE_ON_DEVICE) == 0) return;
        ++count;
        exists = exists || (queue.flags & flags & CL_QUEUE_ON_DEVICE_DEFAULT) != 0;
    });
    const cl_ulong limit = device.info->number(CL_DEVICE_MAX_ON_DEVICE_QUEUES);
    return count < limit || exists ||
           v.refuse(device_queues_over_limit,
                    "{} already has {} for {}, and CL_DEVICE_MAX_ON_DEVICE_QUEUES is {}",
                    "share one between kernels, or release one first", context.label(), count,
                    device.label(), limit);
}

bool check_queue_with_properties(const api::CreateCommandQueueWithProperties& args, Verdict& v) {
    if (!check_property_names(v, args.properties, {CL_QUEUE_PROPERTIES, CL_QUEUE_SIZE},
                              CL_INVALID_VALUE))
        return false;
    const auto list = api::property_list(args.properties);
    const Word* given = api::find_property(list, CL_QUEUE_PROPERTIES);
    const Word flags = given != nullptr ? *given : 0;
    if (!check_queue_flags(v, *args.device, flags, all_queue_flags) ||
        !check_device_queue_count(v, *args.context, *args.device, flags))
        return false;
    const Word* size = api::find_property(list, CL_QUEUE_SIZE);
    if (size == nullptr) return true;
    if ((flags & CL_QUEUE_ON_DEVICE) == 0) {
        return v.refuse(queue_properties_invalid, "CL_QUEUE_SIZE is given for a queue on the host",
                        "leave it out");
    }
    const cl_ulong limit = args.device->info->number(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE);
    return *size <= limit ||
           refuse_property_value(v, CL_QUEUE_SIZE, *size, fmt::format("at most {:#x}", limit),
                                 CL_INVALID_VALUE);
}

bool check_change_queue(const api::SetCommandQueueProperty& args, Verdict& v) {
    return check_queue_flags(v, *args.command_queue->device, args.properties, host_queue_flags);
}

bool check_default_queue(const api::SetDefaultDeviceCommandQueue& args, Verdict& v) {
    const Queue& queue = *args.command_queue;
    return ((queue.flags & CL_QUEUE_ON_DEVICE) != 0 && queue.device.get() == args.device.get()) ||
           v.refuse(Charge(default_queue_unsuitable).on(queue), "{} is no device-side queue of {}",
                    "pass a queue that was created for {1} with CL_QUEUE_ON_DEVICE", queue.label(),
                    args.device->label());
}

bool check_queue_query(const api::GetCommandQueueInfo& args, Verdict& v) {
    return args.param_name != CL_QUEUE_SIZE ||
           (args.command_queue->flags & CL_QUEUE_ON_DEVICE) != 0 ||
           v.decline(is_at_least(*args.command_queue->device, 2, 0) ? CL_INVALID_COMMAND_QUEUE
                                                                    : CL_INVALID_VALUE);
}

void add_queue_checks(CheckTable& table) {
    table.add<check_create_queue, check_queue_with_properties, check_change_queue,
              check_default_queue, check_queue_query>();
}

constexpr std::array queue_rules{&queue_properties_invalid, &queue_properties_unsupported,
                                 &default_queue_unsuitable, &device_queues_over_limit};

} // namespace

constexpr Family queue_family{"Queues", queue_rules, add_queue_checks};

} // namespace clshim::checks
