#include "tracer/timing/disguise.hpp"

#include <cstring>

#include "core/api/lists.hpp"
#include "core/model/vendor.hpp"
#include "core/pipeline/answer.hpp"

namespace clshim::timing {
namespace {

constexpr Word profiling = CL_QUEUE_PROFILING_ENABLE;
constexpr int properties_param = 2;

void create_queue_with(Invocation& call, Word properties, Word programs_flags) {
    // The host enqueues nothing to a queue on the device.
    if ((programs_flags & CL_QUEUE_ON_DEVICE) != 0 || !call.handles_known) return call.proceed();
    const Word original = call.args[properties_param];
    if (call.route != Route::stub) call.args[properties_param] = properties;
    call.proceed();
    call.args[properties_param] = original;
    if (!call.succeeded()) return;
    auto& queue = call.created_as<Queue>();
    queue.attach<Timeline>(queue, (programs_flags & profiling) == 0);
}

void create_queue(const api::CreateCommandQueue& args, Invocation& call) {
    create_queue_with(call, args.properties | profiling, args.properties);
}

void create_queue_by_list(const api::CreateCommandQueueWithProperties& args, Invocation& call) {
    const auto given = api::property_list(args.properties);
    std::vector<Word> list(given.begin(), given.end());
    if (list.empty()) list.push_back(0);
    if (api::find_property(list, CL_QUEUE_PROPERTIES) == nullptr)
        list.insert(list.begin(), {CL_QUEUE_PROPERTIES, 0});
    Word& flags = list[api::find_property(list, CL_QUEUE_PROPERTIES) - list.data()];
    const Word programs_flags = std::exchange(flags, flags | profiling);
    create_queue_with(call, to_word(list.data()), programs_flags);
}

bool is_hidden(const Object* object) {
    const Timeline* timeline = timeline_of(object);
    return timeline != nullptr && timeline->profiling_hidden;
}

void set_queue_property(const api::SetCommandQueueProperty& args, Invocation& call) {
    Timeline* timeline = timeline_of(args.command_queue.object);
    if (timeline == nullptr) return call.proceed();
    if (args.enable == CL_FALSE) call.args[1] &= ~profiling;
    call.proceed();
    call.args[1] = args.properties;
    if (!call.succeeded()) return;
    if (args.old_properties != nullptr && timeline->profiling_hidden)
        *args.old_properties &= ~profiling;
    if ((args.properties & profiling) != 0) timeline->profiling_hidden = args.enable == CL_FALSE;
}

std::optional<std::string> programs_list(const Queue& queue) {
    const std::vector<Word>& list = queue.properties;
    if (list.size() != 1 || queue.route == Route::stub)
        return std::string(reinterpret_cast<const char*>(list.data()), list.size() * sizeof(Word));
    // Drivers differ on whether a list of only its terminator is one, so such a queue is asked.
    const Platform& platform = *queue.platform;
    cl_command_queue twin = call_driver<api::CreateCommandQueueWithProperties>(
        platform, real_handle(*queue.context), real_handle(*queue.device), list.data(), nullptr);
    if (twin == nullptr) return "";
    auto answer = ask_driver<api::GetCommandQueueInfo>(platform, twin, CL_QUEUE_PROPERTIES_ARRAY);
    call_driver<api::ReleaseCommandQueue>(platform, twin);
    return answer;
}

// The program's buffer may be too short for the driver's list, so only a size is asked of it.
void answer_with_programs_list(const api::GetCommandQueueInfo& args, Invocation& call) {
    std::size_t size = 0;
    std::array<Word, 5> size_only{call.args[0], call.args[1], 0, 0, to_word(&size)};
    Word* original = std::exchange(call.args, size_only.data());
    call.proceed();
    call.args = original;
    if (call.succeeded()) give_answer(call, programs_list(*args.command_queue));
}

template <class T, class Change>
void change_answer(void* answer, const Invocation& call, Change change) {
    if (!call.succeeded() || answer == nullptr) return;
    T value{};
    std::memcpy(&value, answer, sizeof value);
    value = change(value);
    std::memcpy(answer, &value, sizeof value);
}

void get_queue_info(const api::GetCommandQueueInfo& args, Invocation& call) {
    if (!is_hidden(args.command_queue.object)) return call.proceed();
    if (args.param_name == CL_QUEUE_PROPERTIES_ARRAY) return answer_with_programs_list(args, call);
    call.proceed();
    if (args.param_name == CL_QUEUE_PROPERTIES)
        change_answer<Word>(args.param_value, call, [](Word flags) { return flags & ~profiling; });
}

void get_profiling_info(const api::GetEventProfilingInfo& args, Invocation& call) {
    is_hidden(args.event.object) ? call.fail(CL_PROFILING_INFO_NOT_AVAILABLE) : call.proceed();
}

// An event holds references to its queue, its context and more, for as long as it is held.
void collect_before_counting(Invocation& call) {
    const api::Query* query = api::find_query(call.args[call.signature.param_name_param]);
    if (query != nullptr && query->owner != "event" && query->name.ends_with("_REFERENCE_COUNT"))
        collect_all();
    call.proceed();
}

void get_event_count(const api::GetEventInfo& args, Invocation& call) {
    const bool held =
        args.param_name == CL_EVENT_REFERENCE_COUNT && args.event && holds(args.event->real);
    call.proceed();
    if (held)
        change_answer<cl_uint>(args.param_value, call, [](cl_uint count) { return count - 1; });
}

} // namespace

Timeline* timeline_of(const Object* object) {
    if (object == nullptr || object->destroyed) return nullptr;
    if (object->kind == api::Kind::event) return timeline_of(object->parent.get());
    if (object->kind == api::Kind::command_buffer) {
        const auto& queues = static_cast<const Opaque*>(object)->held;
        return queues.empty() ? nullptr : timeline_of(queues[0].get());
    }
    return object->attached<Timeline>();
}

void add_disguise(Pipeline& pipeline) {
    using namespace api;
    for (const CallId id : {GetContextInfo::id, GetCommandQueueInfo::id, GetMemObjectInfo::id,
                            GetKernelInfo::id, GetProgramInfo::id})
        pipeline.add(id, collect_before_counting);
    pipeline.add<create_queue, create_queue_by_list, set_queue_property, get_queue_info,
                 get_profiling_info, get_event_count>();
}

} // namespace clshim::timing
