#include "icd/callbacks.hpp"

#include <cstring>
#include <deque>

#include "core/model/lock.hpp"
#include "core/model/registry.hpp"
#include "icd/assembly.hpp"
#include "icd/entry.hpp"

namespace clshim::icd {
namespace {

using api::CallId;

// What the driver gets in place of user_data.
struct Closure {
    void* function;
    Word user_data;
    const void* site;
    Word handle = 0;  // The program's, of the object that the callback is about.
    Ref<Object> held; // That object, until the callback has run. Not for a destructor's.
    bool once = true;
};

// The last stage of a callback's own pipeline.
void call_program(Invocation& call) {
    const InsideScope as_program(false);
    call.invoke(from_word<void*>(call.result), call.args);
}

void fire(CallId id, void* function, const void* site, Word* args, Invoker invoke) {
    const InsideScope inside;
    Invocation call(api::signature_of(id), args, site);
    look_up_handles(call);
    call.invoke = invoke;
    call.result = to_word(function);
    call.next = pipeline().stages(id, true);
    call.proceed();
}

void fire_closure(CallId id, std::span<Word> args, Invoker invoke) {
    auto* closure = from_word<Closure*>(args.back());
    const std::unique_ptr<Closure> owner(closure->once ? closure : nullptr);
    args.back() = closure->user_data;
    Ref<Object> held;
    if (id != api::ContextNotify::id) {
        const ModelLock lock;
        held = std::move(closure->held);
        // clLinkProgram may call back before it has returned the program.
        if (held && args[0] != 0) publish(*held, held->route == Route::stub ? 0 : args[0]);
        if (args[0] != 0) args[0] = held ? held->handle : closure->handle;
    }
    fire(id, closure->function, closure->site, args.data(), invoke);
}

template <class Callback, class Function = typename Callback::Function>
struct Trampoline;

template <class Callback, class... Args>
struct Trampoline<Callback, void(Args...)> {
    static void call(Args... args) {
        std::array<Word, sizeof...(Args)> words{to_word(args)...};
        fire_closure(Callback::id, words, Typed<void(Args...)>::invoke);
    }
};

// Nothing says when a driver is done with a context's or a build's callback, so these are kept.
Closure* lasting(Closure closure) {
    static auto* const kept = new std::deque<Closure>;
    closure.once = false;
    const ModelLock lock;
    return &kept->emplace_back(std::move(closure));
}

void wrap_callback(Invocation& call, CallId id, void* trampoline) {
    const int at = call.signature.index_of("user_data") - 1;
    const std::array original{call.args[at], call.args[at + 1]};
    if (original[0] == 0) return call.proceed();

    Closure made{from_word<void*>(original[0]), original[1], call.site, call.args[0]};
    const bool builds = id == api::ProgramNotify::id;
    if (builds || id == api::EventNotify::id || id == api::SvmFree::id)
        made.held = call.created ? call.created.get() : call.objects[0];
    if (made.held && made.held->destroyed) made.held = {};
    const bool lasts = builds || id == api::ContextNotify::id;
    Closure* closure = lasts ? lasting(std::move(made)) : new Closure(std::move(made));
    if (id == api::ContextNotify::id) {
        call.created_as<Context>().notify = reinterpret_cast<api::context_notify_fn>(trampoline);
        call.created_as<Context>().notify_data = closure;
    }

    call.args[at] = to_word(trampoline);
    call.args[at + 1] = to_word(closure);
    call.proceed();
    std::ranges::copy(original, call.args + at);

    if (call.succeeded()) return;
    const ModelLock lock;
    closure->held = {};
    if (!lasts) delete closure;
}

template <class Callback, class... Calls>
void wrap_in(Pipeline& pipeline) {
    const Stage stage = [](Invocation& call) {
        wrap_callback(call, Callback::id, reinterpret_cast<void*>(&Trampoline<Callback>::call));
    };
    (pipeline.add(Calls::id, stage), ...);
}

// A native kernel has no user_data, so this goes in front of the block that the driver copies.
struct alignas(32) NativeHeader {
    void* function;
    const void* site;
    bool has_arguments;
};

void run_native_kernel(void* block) {
    NativeHeader header{};
    std::memcpy(&header, block, sizeof header);
    Word arguments = header.has_arguments ? to_word(block) + sizeof header : 0;
    fire(api::NativeKernel::id, header.function, header.site, &arguments,
         Typed<void(void*)>::invoke);
}

void wrap_native_kernel(const api::EnqueueNativeKernel& args, Invocation& call) {
    // Wrapping would hide these mistakes from the driver.
    const bool has_block = args.args != nullptr;
    if (args.user_func == nullptr || has_block != (args.cb_args != 0) ||
        (!has_block && args.num_mem_objects != 0))
        return call.proceed();

    const NativeHeader header{reinterpret_cast<void*>(args.user_func), call.site, has_block};
    std::string block(reinterpret_cast<const char*>(&header), sizeof header);
    if (has_block) block.append(static_cast<const char*>(args.args), args.cb_args);
    std::vector<Word> locations(args.num_mem_objects + 1);
    for (cl_uint i = 0; args.args_mem_loc != nullptr && i < args.num_mem_objects; ++i) {
        locations[i] = to_word(args.args_mem_loc[i]) - to_word(args.args) + to_word(block.data()) +
                       sizeof header;
    }

    std::array<Word, api::max_params> wrapped{};
    std::copy_n(call.args, call.signature.params.size(), wrapped.begin());
    const auto set = [&](std::string_view name, Word value) {
        wrapped[call.signature.index_of(name)] = value;
    };
    set("user_func", to_word(&run_native_kernel));
    set("args", to_word(block.data()));
    set("cb_args", block.size());
    if (args.args_mem_loc != nullptr) set("args_mem_loc", to_word(locations.data()));
    Word* original = std::exchange(call.args, wrapped.data());
    call.proceed();
    call.args = original;
}

} // namespace

void add_callback_stages(Pipeline& pipeline) {
    using namespace api;
    wrap_in<ContextNotify, CreateContext, CreateContextFromType>(pipeline);
    wrap_in<ContextDestructor, SetContextDestructorCallback>(pipeline);
    wrap_in<MemDestructor, SetMemObjectDestructorCallback>(pipeline);
    wrap_in<ProgramNotify, BuildProgram, CompileProgram, LinkProgram>(pipeline);
    wrap_in<ProgramDestructor, SetProgramReleaseCallback>(pipeline);
    wrap_in<EventNotify, SetEventCallback>(pipeline);
    wrap_in<SvmFree, EnqueueSVMFree>(pipeline);
    pipeline.add<wrap_native_kernel>();
    pipeline.add_where([](const Signature& each) { return each.role == Role::callback; },
                       call_program);
}

} // namespace clshim::icd
