#include "core/api/lists.hpp"
#include "core/model/registry.hpp"
#include "core/model/vendor.hpp"
#include "core/pipeline/tracking.hpp"

namespace clshim {
namespace {

using api::Kind;
using api::Meaning;

// One ICD of clshim's may sit below a loader that clshim is also above. It has then seen to this.
bool is_own_handle(Word handle) {
    const Object* known = find_object(handle);
    return known != nullptr && known->route != Route::direct && known->handle != known->real;
}

// Asking for the default device queue again gives the existing one.
bool is_existing_queue(Invocation& call) {
    Object* known =
        call.created->kind == Kind::queue ? find_by_real(call.route, call.result) : nullptr;
    if (known == nullptr || known->kind != Kind::queue || known->references == 0) return false;
    if ((static_cast<Queue*>(known)->flags & CL_QUEUE_ON_DEVICE_DEFAULT) == 0) return false;
    retain(*known);
    call.created = known;
    return true;
}

// A stage below may swap call.created for an existing object, which it has retained.
void create_object(Invocation& call) {
    call.created = make_child(call, call.signature.result.type.kind);
    const bool stub = call.route == Route::stub;
    if (stub) describe_created(call);
    call.proceed();
    // A failed link may still give a program, for its log.
    const bool made = stub ? call.succeeded() || call.status == CL_LINK_PROGRAM_FAILURE
                           : call.result != 0 && !is_own_handle(call.result);
    if (!made) {
        // A link's callback may have been shown the program.
        release(*call.created, call.origin());
        call.created = {};
        return;
    }
    if (stub || !is_existing_queue(call)) {
        call.created->real = call.result;
        if (!stub && call.handles_known && !call.created->described) describe_created(call);
        publish(*call.created, call.result);
    }
    call.result = call.created->handle;
}

void create_event(Invocation& call) {
    auto* const event = from_word<Word*>(call.args[call.signature.event_param]);
    if (event == nullptr) return call.proceed();
    call.event = static_cast<Event*>(make_child(call, Kind::event).get());
    call.event->command_type = command_type_of(call.signature.behaves_as);
    call.event->described = call.handles_known && call.event->queue() != nullptr;
    call.proceed();
    // A blocking call that fails because of its wait list has no event, on most drivers.
    if (!call.succeeded() || (call.route != Route::stub && *event == 0)) {
        call.event = {};
        return;
    }
    publish(*call.event, call.route == Route::stub ? 0 : *event);
    *event = call.event->handle;
}

// An output of one or more handles, other than a command's event.
bool is_handle_output(const api::Signature& signature, std::size_t index) {
    const api::Param& param = signature.params[index];
    return param.output && param.type.meaning == Meaning::handle &&
           static_cast<int>(index) != signature.event_param;
}

Object& own(const Invocation& call, Kind kind, Word real) {
    const bool enumerated = kind == Kind::platform ||
                            (kind == Kind::device && call.signature.name.starts_with("clGet"));
    if (enumerated || kind == Kind::mutable_command) {
        return adopt(kind, real, call.route, call.platform, *call.functions);
    }
    const Ref<Object> object = make_child(call, kind);
    object->real = real;
    if (kind == Kind::device) {
        describe_vendor_device(static_cast<Device&>(*object));
    } else if (call.handles_known) {
        auto& kernel = static_cast<Kernel&>(*object);
        const auto name = ask_driver<api::GetKernelInfo>(*call.platform, real_handle(kernel),
                                                         CL_KERNEL_FUNCTION_NAME)
                              .value_or("");
        describe_kernel(kernel, *kernel.program(), name.substr(0, name.find('\0')));
    }
    publish(*object, real);
    return *object;
}

void own_output_handles(Invocation& call) {
    call.proceed();
    if (call.route == Route::stub || !call.succeeded()) return;
    for (std::size_t i = 0; i < call.signature.params.size(); ++i) {
        if (!is_handle_output(call.signature, i) || call.args[i] == 0) continue;
        const api::Param& param = call.signature.params[i];
        for (Word& handle : std::span(from_word<Word*>(call.args[i]),
                                      written_length(call.signature, param, call.args))) {
            if (handle != 0 && !is_own_handle(handle))
                handle = own(call, param.type.kind, handle).handle;
        }
    }
}

void own_answered_handles(Invocation& call) {
    const Word name = call.args[call.signature.param_name_param];
    if (!api::answer_holds_handles(name) || call.route == Route::stub) return call.proceed();
    call.proceed();
    auto* const answer = from_word<Word*>(call.args[call.signature.counted_param]);
    if (!call.succeeded() || answer == nullptr) return;
    const api::Query* query = api::find_query(name);
    // PoCL gives one extension's value another meaning than Khronos later did.
    const std::size_t size = written_length(
        call.signature, call.signature.params[call.signature.counted_param], call.args);
    if (size % sizeof(Word) != 0 || (!query->array && size != sizeof(Word))) return;

    if (query->type.meaning == Meaning::properties) {
        api::visit_property_handles(answer, size / sizeof(Word), [&](std::size_t i) {
            if (const Object* known = find_by_real(call.route, answer[i]))
                answer[i] = known->handle;
        });
        return;
    }
    for (Word& handle : std::span(answer, size / sizeof(Word))) {
        if (handle == 0 || is_own_handle(handle)) continue;
        handle = adopt(query->type.kind, handle, call.route, call.platform, *call.functions).handle;
    }
}

void retain_object(Invocation& call) {
    call.proceed();
    if (call.succeeded() && call.objects[0] != nullptr) retain(*call.objects[0]);
}

void release_object(Invocation& call) {
    call.proceed();
    if (call.succeeded() && call.objects[0] != nullptr) release(*call.objects[0], call.origin());
}

} // namespace

Ref<Object> make_child(const Invocation& call, Kind kind) {
    Ref<Object> object = make_object(kind, call.route, call.platform);
    object->created = call.origin();
    Object* subject = call.subject;
    if (subject == nullptr || subject->destroyed || kind == Kind::context) return object;
    // A clone is its source's sibling.
    object->parent = kind == Kind::kernel && subject->kind == kind ? subject->parent : subject;
    object->context = subject->context;
    return object;
}

void track_lifetimes(Pipeline& pipeline) {
    using api::Signature;
    pipeline.add_where([](const Signature& s) { return s.result.type.meaning == Meaning::handle; },
                       create_object);
    pipeline.add_where([](const Signature& s) { return s.event_param != api::no_param; },
                       create_event);
    pipeline.add_where(
        [](const Signature& s) {
            for (std::size_t i = 0; i < s.params.size(); ++i) {
                if (is_handle_output(s, i)) return true;
            }
            return false;
        },
        own_output_handles);
    pipeline.add_where(
        [](const Signature& s) {
            return s.param_name_param != api::no_param && s.counted_param != api::no_param;
        },
        own_answered_handles);
    pipeline.add_where([](const Signature& s) { return s.name.starts_with("clRetain"); },
                       retain_object);
    pipeline.add_where([](const Signature& s) { return s.name.starts_with("clRelease"); },
                       release_object);
}

} // namespace clshim
