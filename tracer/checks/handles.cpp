#include "tracer/checks/handles.hpp"

#include <bit>

#include "core/api/enums.hpp"
#include "core/model/lock.hpp"
#include "core/model/registry.hpp"
#include "core/support/memory_probe.hpp"
#include "tracer/checks/checks.hpp"
#include "tracer/checks/devices.hpp"
#include "tracer/checks/family.hpp"
#include "tracer/checks/memory.hpp"

namespace clshim::checks {
namespace {

using api::Kind;

constexpr std::string_view handle_codes =
    "CL_INVALID_MEM_OBJECT, CL_INVALID_PLATFORM, CL_INVALID_DEVICE, CL_INVALID_CONTEXT, "
    "CL_INVALID_COMMAND_QUEUE, CL_INVALID_DEVICE_QUEUE, CL_INVALID_SAMPLER, CL_INVALID_PROGRAM, "
    "CL_INVALID_KERNEL, CL_INVALID_EVENT, CL_INVALID_EVENT_WAIT_LIST";

constexpr Rule handle_null{
    "handle-null", handle_codes, "was given a NULL handle",
    "A call that fails to create an object returns NULL, so the cause is usually an earlier error "
    "that nothing looked at. The finding names the last call that failed to give such an object."};
constexpr Rule handle_unknown{
    "handle-unknown", handle_codes, "was given a value that is no OpenCL object",
    "No call returned this handle, or its object was destroyed long ago. Look for a variable that "
    "was never set, or for the address of a handle in place of the handle."};
constexpr Rule handle_wrong_type{
    "handle-wrong-type", handle_codes, "was given a handle of the wrong type",
    "Handles that are kept as void* or as integers can change places unnoticed. Most drivers do "
    "not check the type, and corrupt memory."};
constexpr Rule use_after_release{
    "use-after-release", handle_codes, "was given an object that has been released",
    "The object's last reference is gone and it has been destroyed. A driver may crash, or take "
    "the handle for a newer object at the same address."};
constexpr Rule double_release{
    "double-release", handle_codes, "was given an object with no reference left to release",
    "An object has one reference from its creation and one for each clRetain* call. Copying a "
    "handle adds none, and nor does getting it from a query."};
constexpr Rule use_without_reference{
    "use-without-reference", "", "was given an object that only other objects keep alive",
    "The program has released its last reference. The call works only as long as a child object or "
    "a pending command needs the object. Handles that a query or a callback gave are not reported.",
    Severity::warning};
constexpr Rule context_mismatch{
    "context-mismatch", "CL_INVALID_CONTEXT", "was given objects of different contexts",
    "Queues, memory objects, programs, kernels, samplers and events work together only within one "
    "context, even if two contexts have the same device."};
constexpr Rule device_not_in_context{"device-not-in-context", "CL_INVALID_DEVICE",
                                     "was given a device outside the context",
                                     "A context's devices are fixed when it is created."};
constexpr Rule memory_wrong_type{
    "memory-wrong-type", "CL_INVALID_MEM_OBJECT", "was given the wrong type of memory object",
    "Buffers, sub-buffers, pipes and the types of image are all cl_mem, so the compiler lets one "
    "pass for another."};
constexpr Rule queue_on_device{
    "queue-on-device", "CL_INVALID_COMMAND_QUEUE", "was given a device-side queue",
    "Only kernels can put commands into a queue that was created with CL_QUEUE_ON_DEVICE."};
constexpr Rule list_length{
    "list-length", "CL_INVALID_VALUE, CL_INVALID_EVENT_WAIT_LIST",
    "was given a list and a length that do not go together",
    "A list with entries needs their number. An empty list, where one is allowed, is NULL with a "
    "length of 0; a pointer with a length of 0 is an error too."};
constexpr Rule list_too_short{
    "list-too-short", "CL_INVALID_VALUE", "was given too little room for its results",
    "An array for results has room for at least one, and for all the sub-devices or kernels that "
    "the call creates."};

struct Failure {
    Origin origin;
    cl_int status;
};
// By kind of object, under the model's lock.
constinit std::array<Failure, static_cast<std::size_t>(Kind::mutable_command) + 1> last_failures{};

std::string_view type_name(Kind kind) {
    constexpr std::array<std::string_view, last_failures.size()> names{"handle",
                                                                       "cl_platform_id",
                                                                       "cl_device_id",
                                                                       "cl_context",
                                                                       "cl_command_queue",
                                                                       "cl_mem",
                                                                       "cl_sampler",
                                                                       "cl_program",
                                                                       "cl_kernel",
                                                                       "cl_event",
                                                                       "cl_semaphore_khr",
                                                                       "cl_command_buffer_khr",
                                                                       "cl_mutable_command_khr"};
    return names[static_cast<std::size_t>(kind)];
}

bool refuse_null_handle(Verdict& v, const Place& place, cl_int code) {
    Failure failure{};
    {
        const ModelLock lock;
        failure = last_failures[static_cast<std::size_t>(place.kind)];
    }
    if (!failure.origin) {
        return v.refuse({handle_null, code}, "{} is NULL", "create the {1} before this call",
                        place.text(), type_name(place.kind));
    }
    return v.refuse(Charge(handle_null, code).after(nullptr, "the earlier failure", failure.origin),
                    "{} is NULL, probably because an earlier {} failed with {}",
                    "check the status of {1}, and do not use its result after a failure",
                    place.text(), failure.origin.call->name, api::status_text(failure.status));
}

bool refuse_unknown_handle(Verdict& v, Word handle, const Place& place, cl_int code) {
    const bool points =
        handle % sizeof(Word) == 0 && pages_readable(from_word<const void*>(handle), sizeof(Word));
    if (const Object* meant = points ? find_object(*from_word<const Word*>(handle)) : nullptr) {
        return v.refuse({handle_unknown, code}, "{} is the address of a variable that holds {}",
                        "pass the handle itself, without &", place.text(), meant->label());
    }
    return v.refuse({handle_unknown, code}, "{} is {:#x}, which is not the handle of any {}",
                    "set the variable before this call, and check that the call that sets it "
                    "succeeded",
                    place.text(), handle, type_name(place.kind));
}

bool judge_released(Verdict& v, const Object& object, const Place& place, cl_int code) {
    const auto charge = [&](const Rule& rule, cl_int status) {
        return Charge(rule, status).after(&object, "was released", object.released);
    };
    if (v.call.signature.name.starts_with("clRelease")) {
        return v.refuse(charge(double_release, code), "every reference to {} is already released",
                        "release it once, or retain it for each further owner", object.label());
    }
    if (object.destroyed) {
        return v.refuse(charge(use_after_release, code), "{} is {}, which no longer exists",
                        "release {1} after its last use, or retain it for this one", place.text(),
                        object.label());
    }
    return object.handed_back ||
           v.refuse(charge(use_without_reference, CL_SUCCESS),
                    "{} is {}, whose last reference the program has released",
                    "release {1} after its last use", place.text(), object.label());
}

[[gnu::noinline]] bool check_stranger(Verdict& v, const Object& object) {
    const Object& subject = *v.call.subject;
    if (subject.context == nullptr) return true;
    if (object.kind != Kind::device) return check_same_context(v, object, subject);
    const auto& device = static_cast<const Device&>(object);
    if (any_device(*subject.context, [&](const Device& own) { return stands_for(device, own); }))
        return true;
    return v.refuse(Charge(device_not_in_context).on(*subject.context), "{} is not a device of {}",
                    "use one of CL_CONTEXT_DEVICES, or create the context with {0} too",
                    device.label(), subject.context->label());
}

bool check_membership(Verdict& v, const Object& object) {
    return object.context == v.call.subject->context || check_stranger(v, object);
}

bool check_memory_type(Verdict& v, const Mem& mem, int param, const HandlePlan& plan) {
    const auto wanted = [&](std::uint32_t mask) { return (mask >> param & 1) != 0; };
    const auto refuse = [&](std::string_view type) {
        return refuse_memory_type(v, mem, v.call.signature.params[param].name, type);
    };
    if (wanted(plan.buffers) && mem.type != CL_MEM_OBJECT_BUFFER) return refuse("a buffer");
    if (wanted(plan.images) && !mem.image) return refuse("an image");
    if (wanted(plan.pipes) && mem.type != CL_MEM_OBJECT_PIPE) return refuse("a pipe");
    return !plan.host_queue || check_usable(v, mem, static_cast<const Queue&>(*v.call.subject));
}

[[gnu::noinline]] bool check_single_handle(Verdict& v, int index) {
    const Word handle = v.call.args[index];
    const api::Param& param = v.call.signature.params[index];
    return (handle == 0 && param.nullable) ||
           check_handle(v, handle, v.call.objects[index], {param.name, param.type.kind});
}

[[gnu::cold, gnu::noinline]] bool refuse_device_queue(Verdict& v, const Object& queue) {
    return v.refuse(Charge(queue_on_device).on(queue), "{} has CL_QUEUE_ON_DEVICE",
                    "use a queue that was created without it", queue.label());
}

bool check_single_handles(Verdict& v) {
    const Invocation& call = v.call;
    for (std::uint32_t rest = call.signature.handle_params; rest != 0; rest &= rest - 1) {
        const int i = std::countr_zero(rest);
        if (call.handles_known && call.objects[i] != nullptr && is_held(*call.objects[i])) continue;
        if (!check_single_handle(v, i)) return false;
    }
    return call.handles_known;
}

// Between the subject and the call's other objects.
bool check_relations(Verdict& v, const HandlePlan& plan) {
    const Invocation& call = v.call;
    if (plan.host_queue && (static_cast<Queue&>(*call.subject).flags & CL_QUEUE_ON_DEVICE) != 0)
        return refuse_device_queue(v, *call.subject);
    const std::uint32_t typed = plan.buffers | plan.images | plan.pipes;
    for (std::uint32_t rest = (call.signature.handle_params & ~1U) | typed; rest != 0;
         rest &= rest - 1) {
        const int i = std::countr_zero(rest);
        const Object* object = call.objects[i];
        if (object == nullptr) continue;
        if (plan.one_context && !check_membership(v, *object)) return false;
        if ((typed >> i & 1) != 0 &&
            !check_memory_type(v, static_cast<const Mem&>(*object), i, plan))
            return false;
    }
    return true;
}

[[gnu::noinline]] bool check_handle_list(Verdict& v, int index, const HandlePlan& plan) {
    const Invocation& call = v.call;
    // Every list of handles comes right after its length.
    const std::span list(from_word<const Word*>(call.args[index]), call.args[index - 1]);
    const bool may_be_empty = (plan.lists_never_empty >> index & 1) == 0;
    const api::Param& param = call.signature.params[index];
    const cl_int code = index == call.signature.wait_list_param ? CL_INVALID_EVENT_WAIT_LIST : 0;
    if (!check_list_length(v, list.data(), list.size(), param.name, may_be_empty,
                           code != 0 ? code : CL_INVALID_VALUE))
        return false;
    for (std::size_t i = 0; i < list.size(); ++i) {
        const Object* object = find_object(list[i]);
        if (const Object* meant = object == nullptr ? find_object(call.args[index]) : nullptr) {
            return v.refuse(
                {handle_unknown, code != 0 ? code : api::invalid_handle_status(param.type.kind)},
                "{} is {} itself, where an array of handles belongs",
                "pass the address of the variable that holds it, with &", param.name,
                meant->label());
        }
        if (!check_handle(v, list[i], object,
                          {param.name, param.type.kind, code, static_cast<int>(i)}) ||
            (plan.one_context && !check_membership(v, *object)))
            return false;
    }
    return true;
}

bool needs_entries(const api::Signature& signature, const api::Param& list) {
    if (list.name == "device_list") return signature.name.starts_with("clCreate");
    return list.name == "devices" || list.name == "event_list" || list.name == "input_programs" ||
           signature.id == api::EnqueueMigrateMemObjects::id;
}

constexpr std::array handle_rules{
    &handle_null,       &handle_unknown,        &handle_wrong_type, &use_after_release,
    &double_release,    &use_without_reference, &context_mismatch,  &device_not_in_context,
    &memory_wrong_type, &queue_on_device,       &list_length,       &list_too_short,
    &pointer_null};

} // namespace

constexpr Family handle_family{"Handles, lists and pointers", handle_rules};

std::string Place::text() const {
    return index < 0 ? std::string(name) : fmt::format("{}[{}]", name, index);
}

HandlePlan plan_handles(const api::Signature& signature) {
    HandlePlan plan;
    // Extensions have their own rules for empty lists and for mixing contexts.
    if (api::signature_of(signature.behaves_as).role != api::Role::slot) return plan;
    plan.one_context = true;
    plan.host_queue = signature.name.starts_with("clEnqueue") || signature.id == api::Flush::id ||
                      signature.id == api::Finish::id;
    for (std::size_t i = 0; i < signature.params.size(); ++i) {
        const api::Param& param = signature.params[i];
        const std::uint32_t bit = 1U << i;
        if (param.type.meaning == api::Meaning::callback) plan.calls_back = true;
        if (param.type.meaning != api::Meaning::handle || param.output) continue;
        if (param.shape == api::Shape::array) {
            plan.lists |= bit;
            if (param.name != "event_wait_list" && needs_entries(signature, param))
                plan.lists_never_empty |= bit;
        }
        if (param.name.ends_with("buffer")) plan.buffers |= bit;
        if (param.name.ends_with("image")) plan.images |= bit;
        if (param.name == "pipe") plan.pipes |= bit;
    }
    plan.subject_only = signature.handle_params == 1 && !plan.host_queue && !plan.calls_back &&
                        (plan.lists | plan.buffers | plan.images | plan.pipes) == 0;
    return plan;
}

bool check_all_handles(Verdict& verdict, const HandlePlan& plan) {
    if (!check_single_handles(verdict) || !check_relations(verdict, plan)) return false;
    for (std::uint32_t rest = plan.lists; rest != 0; rest &= rest - 1) {
        const int i = std::countr_zero(rest);
        const bool left_out = (verdict.call.args[i] | verdict.call.args[i - 1] |
                               (plan.lists_never_empty >> i & 1)) == 0;
        if (!left_out && !check_handle_list(verdict, i, plan)) return false;
    }
    // Now, because the callback may run before the call returns.
    if (plan.calls_back && verdict.call.subject != nullptr)
        verdict.call.subject->handed_back = true;
    return true;
}

bool judge_doubtful_handle(Verdict& verdict, Word handle, const Place& place) {
    const cl_int code = place.code != 0 ? place.code : api::invalid_handle_status(place.kind);
    if (handle == 0) return refuse_null_handle(verdict, place, code);
    const Object* object = find_object(handle);
    const bool alive = object != nullptr && !object->destroyed;
    if (unseen_calls_possible && !verdict.core_only() && (!alive || object->kind == place.kind))
        return alive;
    if (object == nullptr) return refuse_unknown_handle(verdict, handle, place, code);
    if (object->kind != place.kind) {
        return verdict.refuse(Charge(handle_wrong_type, code).on(*object),
                              "{} is {}, a {}, where a {} belongs",
                              "pass a {3}, and check the order of the arguments", place.text(),
                              object->label(), type_name(object->kind), type_name(place.kind));
    }
    return judge_released(verdict, *object, place, code);
}

bool refuse_other_context(Verdict& verdict, const Object& object, const Object& with) {
    return verdict.refuse(Charge(context_mismatch).on(object), "{} belongs to {}, but {} to {}",
                          "create both in one context, or pass data between them through the host",
                          object.label(), object.context->label(), with.label(),
                          with.context->label());
}

bool refuse_memory_type(Verdict& verdict, const Mem& mem, std::string_view name,
                        std::string_view wanted) {
    const bool part = mem.type == CL_MEM_OBJECT_BUFFER && mem.parent_mem() != nullptr;
    return verdict.refuse(Charge(memory_wrong_type).on(mem), "{} is {} ({}), where {} belongs",
                          "pass {3}", name, mem.label(),
                          part ? "a sub-buffer" : api::enum_text(mem.type), wanted);
}

bool check_list_length(Verdict& verdict, const void* list, std::size_t count, std::string_view name,
                       bool may_be_empty, cl_int code) {
    if (list != nullptr && count != 0) {
        return readable(list, count * sizeof(Word)) ||
               verdict.refuse({list_length, code}, "{} does not point to {} readable entries",
                              "pass the number of entries, not their size in bytes", name, count);
    }
    if (list == nullptr && count == 0 && may_be_empty) return true;
    return verdict.refuse({list_length, code}, "{} is {} and its length is {}",
                          "pass the entries and their number{3}", name,
                          list != nullptr ? "not NULL" : "NULL", count,
                          may_be_empty ? ", or NULL and 0 for none" : ", at least 1");
}

bool check_room(Verdict& verdict, std::string_view name, std::size_t room, std::size_t needed) {
    return room >= needed ||
           verdict.refuse(list_too_short, "{} is {}, and the array needs room for at least {}",
                          "ask for the number first, with a NULL array, and stop if it is 0", name,
                          room, needed);
}

void forget_failures() {
    const ModelLock lock;
    last_failures = {};
}

void remember_failure(const Invocation& call) {
    const auto blame = [&](const api::Param& param) {
        if (param.type.meaning != api::Meaning::handle) return;
        const ModelLock lock;
        last_failures[static_cast<std::size_t>(param.type.kind)] = {call.origin(), call.status};
    };
    blame(call.signature.result);
    for (std::size_t i = 0; i < call.signature.params.size(); ++i) {
        if (call.signature.params[i].output && call.args[i] != 0) blame(call.signature.params[i]);
    }
}

} // namespace clshim::checks
