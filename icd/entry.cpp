// Takes a call from its entry point into the pipeline: whose call is it, and who answers it?
#include "icd/entry.hpp"

#include <bit>
#include <cstring>

#include "core/api/lists.hpp"
#include "core/model/registry.hpp"
#include "core/support/output.hpp"
#include "icd/assembly.hpp"
#include "icd/extensions.hpp"
#include "icd/loader.hpp"
#include "icd/loader_calls.hpp"
#include "icd/platforms.hpp"

namespace clshim::icd {

constinit FunctionTable loader_functions{};
constinit FunctionTable layer_target{};
constinit std::atomic<bool> idle = false;

namespace {

// For the few functions that name their objects in a list or in properties.
[[gnu::noinline]] Object* listed_subject(const Invocation& call) {
    Object* subject = nullptr;
    for (std::size_t i = 0; i < call.signature.params.size(); ++i) {
        const api::Param& param = call.signature.params[i];
        if (call.args[i] == 0 || param.output) continue;
        const auto* list = from_word<const Word*>(call.args[i]);
        if (param.type.meaning == api::Meaning::properties && subject == nullptr) {
            const Word* platform =
                api::find_property(api::property_list(list), CL_CONTEXT_PLATFORM);
            if (platform != nullptr) subject = find_object(*platform);
        } else if (param.type.meaning == api::Meaning::handle && param.shape == api::Shape::array &&
                   length_of(param, call.args) > 0) {
            if (Object* first = find_object(list[0])) return first;
        }
    }
    return subject;
}

// Null if there is no loader below this door, and clshim takes the loader's place.
const FunctionTable* below(Door door, const Invocation& call) {
    switch (door) {
    case Door::exported: return connect_loader(call.site) ? &loader_functions : nullptr;
    case Door::layer: return &layer_target;
    case Door::extension: return direct_extension_functions(call);
    default: return nullptr;
    }
}

void choose_route(Invocation& call, Door door) {
    call.platform = call.subject != nullptr ? call.subject->platform : nullptr;
    if (call.subject == nullptr || call.subject->route == Route::direct) {
        call.functions = below(door, call);
        if (call.functions != nullptr) return;
        call.platform = own_platforms().front();
    }
    call.route = call.platform->route;
    call.functions = &call.platform->driver;
}

// A vendor's library can reach our exports when it means its own. Its handles say where they are.
Word dispatch_by_handle(const Invocation& call) {
    if (call.signature.handle_params % 2 == 0 || call.args[0] == 0)
        return call.signature.returns_status() ? to_word(CL_INVALID_OPERATION) : 0;
    return call.invoke((*from_word<void***>(call.args[0]))[index_of(call.signature.id)], call.args);
}

// Stages can count on having somewhere to read a status and a count from.
void provide_outputs(Invocation& call) {
    const api::Signature& signature = call.signature;
    if (signature.errcode_param != api::no_param) {
        call.errcode_ret = from_word<cl_int*>(
            std::exchange(call.args[signature.errcode_param], to_word(&call.status)));
    }
    if (signature.counted_param != api::no_param && call.args[signature.counted_param] != 0) {
        Word& count = call.args[signature.params[signature.counted_param].related_param];
        if (count == 0) count = to_word(&call.spare_count);
    }
}

[[gnu::cold, gnu::noinline]] void fail_inside(Invocation& call, const std::exception& error) {
    say_error(std::string(call.signature.name) + " failed inside clshim: " + error.what());
    call.fail(CL_OUT_OF_HOST_MEMORY);
}

} // namespace

void look_up_handles(Invocation& call) {
    const api::Param* params = call.signature.params.data();
    const Word* args = call.args;
    for (std::uint32_t rest = call.signature.handle_params; rest != 0; rest &= rest - 1) {
        const std::size_t i = std::countr_zero(rest);
        Object* object = find_object(args[i]);
        if (call.subject == nullptr) call.subject = object;
        if (object != nullptr && object->kind == params[i].type.kind) [[likely]] {
            call.objects[i] = object;
            if (!object->described || object->destroyed) call.handles_known = false;
        } else {
            call.objects[i] = nullptr;
            if (args[i] != 0 || !params[i].nullable) call.handles_known = false;
        }
    }
}

Word enter(const api::Signature& signature, Door door, const void* site, Word* args,
           Invoker invoke) {
    if (signature.id == api::GetExtensionFunctionAddress::id) {
        const auto* name = from_word<const char*>(args[0]);
        if (name != nullptr && is_icd_function(name)) return to_word(icd_function(name));
        // A loader below us passes the question on to each of its ICDs.
        if (door == Door::exported && this_thread.inside) door = Door::icd;
        if (door == Door::icd && !has_own_platforms()) return 0;
    }
    const bool from_program = !this_thread.inside && !is_loaders_own_call(signature);
    const InsideScope inside;
    Invocation call(signature, args, site);
    call.invoke = invoke;
    try {
        look_up_handles(call);
        if (call.subject == nullptr) call.subject = listed_subject(call);
        const bool own = call.subject != nullptr && call.subject->route != Route::direct;
        if (!from_program && !own && door == Door::exported) {
            void* next = loader_functions[index_of(signature.id)];
            return next != nullptr ? invoke(next, args) : dispatch_by_handle(call);
        }
        choose_route(call, door);
        provide_outputs(call);
        call.next = pipeline().stages(signature.id, from_program);
        call.proceed();
    } catch (const std::exception& error) {
        fail_inside(call, error);
    }
    if (call.errcode_ret != nullptr) *call.errcode_ret = call.status;
    return signature.returns_status() ? to_word(call.status) : call.result;
}

} // namespace clshim::icd
