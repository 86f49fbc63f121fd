// Command queues, and the commands that only order others.
#include <algorithm>

#include "core/api/lists.hpp"
#include "core/model/lock.hpp"
#include "core/model/registry.hpp"
#include "stubs/contexts.hpp"
#include "stubs/handlers.hpp"
#include "stubs/queries.hpp"
#include "stubs/scheduler.hpp"

namespace clshim::stubs {
namespace {

// A queue on a device, which stops being the default when it goes. Only kernels could enqueue
// there, so it has no commands.
class DeviceQueueEntry : public Attachment {
public:
    static constexpr Slot slot = device;

    explicit DeviceQueueEntry(Queue& queue) : queue_(queue) {}
    ~DeviceQueueEntry() override {
        const ModelLock lock;
        ContextState& state = state_of(*queue_.context);
        std::erase_if(state.default_queues, [&](auto& entry) { return entry.second == &queue_; });
    }

private:
    Queue& queue_;
};

bool is_on_device(const Queue& queue) { return (queue.flags & CL_QUEUE_ON_DEVICE) != 0; }

Queue* default_beside(const Queue& queue) {
    const ModelLock lock;
    const auto& defaults = state_of(*queue.context).default_queues;
    const auto found = defaults.find(queue.device.get());
    return found != defaults.end() && found->second->references > 0 ? found->second : nullptr;
}

void create_device_queue(Queue& queue, Invocation& call) {
    const ModelLock lock;
    const bool as_default = (queue.flags & CL_QUEUE_ON_DEVICE_DEFAULT) != 0;
    if (Queue* existing = as_default ? default_beside(queue) : nullptr) {
        retain(*existing);
        call.created = existing;
        return;
    }
    queue.attach<DeviceQueueEntry>(queue);
    if (as_default) state_of(*queue.context).default_queues[queue.device.get()] = &queue;
}

void create_queue(Invocation& call) {
    auto& queue = call.created_as<Queue>();
    is_on_device(queue) ? create_device_queue(queue, call) : open_queue(queue);
}

void set_default_queue(const api::SetDefaultDeviceCommandQueue& args, Invocation& /*call*/) {
    const ModelLock lock;
    state_of(*args.context).default_queues[args.device.get()] = args.command_queue.get();
}

void set_queue_property(const api::SetCommandQueueProperty& args, Invocation& /*call*/) {
    if (args.old_properties != nullptr) *args.old_properties = args.command_queue->flags;
    if ((args.properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
        finish(*args.command_queue);
}

Answer queue_size(const Queue& queue) {
    const Word* size = api::find_property(queue.properties, CL_QUEUE_SIZE);
    return value<cl_uint>(
        size != nullptr ? *size
                        : queue.device->info->number(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE));
}

constexpr Row<Queue> queue_info[]{
    {CL_QUEUE_CONTEXT, [](auto& q) { return handle_of(q.context); }},
    {CL_QUEUE_DEVICE, [](auto& q) { return handle_of(q.device.get()); }},
    {CL_QUEUE_REFERENCE_COUNT, [](auto& q) { return reference_count(q); }},
    {CL_QUEUE_PROPERTIES, [](auto& q) { return value<cl_command_queue_properties>(q.flags); }},
    {CL_QUEUE_SIZE, queue_size, since_2_0},
    {CL_QUEUE_DEVICE_DEFAULT, [](auto& q) { return handle_of(default_beside(q)); }, since_2_1},
    {CL_QUEUE_PROPERTIES_ARRAY, [](auto& q) { return values<Word>(q.properties); }, since_3_0},
};

void get_queue_info(const api::GetCommandQueueInfo& args, Invocation& call) {
    answer_from(queue_info, *args.command_queue, call);
}

void flush_queue(Invocation& call) { flush(static_cast<Queue&>(*call.subject)); }

void finish_queue(const api::Finish& args, Invocation& /*call*/) { finish(*args.command_queue); }

void enqueue_marker(Invocation& call) {
    enqueue(call, nullptr, {.after_all = call.wait_list().empty()});
}

void enqueue_barrier(Invocation& call) {
    enqueue(call, nullptr, {.after_all = call.wait_list().empty(), .before_all = true});
}

void enqueue_wait(const api::EnqueueWaitForEvents& args, Invocation& /*call*/) {
    enqueue(*args.command_queue, {args.event_list, args.num_events}, nullptr, nullptr,
            {.before_all = true});
}

} // namespace

void add_queue_handlers(Handlers& handlers) {
    using namespace api;
    handlers.add_for<CreateCommandQueue, CreateCommandQueueWithProperties>(create_queue);
    handlers.add_for<Flush, ReleaseCommandQueue>(flush_queue);
    handlers.add_for<EnqueueMarker, EnqueueMarkerWithWaitList>(enqueue_marker);
    handlers.add_for<EnqueueBarrier, EnqueueBarrierWithWaitList>(enqueue_barrier);
    handlers
        .add<set_default_queue, set_queue_property, get_queue_info, finish_queue, enqueue_wait>();
    handlers.accept<RetainCommandQueue>();
}

} // namespace clshim::stubs
