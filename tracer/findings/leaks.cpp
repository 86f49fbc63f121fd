// Libraries keep contexts, programs and pools for the life of the process, and that does no harm.
// So what is left at exit is a warning only on evidence that the program lost it.
#include "tracer/findings/leaks.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "core/model/lock.hpp"
#include "core/model/registry.hpp"
#include "tracer/findings/modules.hpp"
#include "tracer/findings/rules.hpp"
#include "tracer/findings/summary.hpp"

namespace clshim::findings {
namespace {

constexpr Rule object_leaked{
    "object-leaked", Severity::warning, "",
    "The program released a context but not every object or SVM allocation that it made in it. "
    "They keep their memory, and the context's, until the process ends."};
constexpr Rule objects_accumulate{
    "objects-accumulate", Severity::warning, "",
    "One call site made many objects that were never released, so memory grows with the length of "
    "the run. The usual cause is asking for an event on every enqueue."};
constexpr Rule object_alive_at_exit{
    "object-alive-at-exit", Severity::note, "",
    "An object still had a reference when the process ended. That is harmless if it is meant to "
    "last that long, as a library's context, program cache or buffer pool is."};
constexpr std::array leak_rules{&object_leaked, &objects_accumulate, &object_alive_at_exit};

struct Survivor {
    Name name; // With Label::none for SVM.
    Origin created;
    std::size_t bytes = 0;
    cl_uint references = 1;
    std::size_t content = 0; // Differs between the members of a cache.
    Name context;
    Origin context_created;
    Origin context_released; // Unset while the program has a reference.
};

struct Bookkeeping {
    // Addresses are used again, and each unit test starts the names again.
    std::set<std::pair<const Object*, Word>> disowned;
    std::set<Word> disowned_svm;
    // The model forgets a context's allocations with the context.
    std::map<Word, Survivor> orphaned_svm;
};

Bookkeeping& bookkeeping() {
    static auto* const kept = new Bookkeeping;
    return *kept;
}

Survivor survivor_in(const Context* context, Origin created) {
    if (context == nullptr) return {.created = created};
    return {.created = created,
            .context = context->name,
            .context_created = context->created,
            .context_released = context->references == 0 ? context->released : Origin{}};
}

Survivor survivor_of(const Object& object) {
    Survivor survivor = survivor_in(object.context, object.created);
    survivor.name = object.name;
    survivor.references = object.references;
    if (!object.described) return survivor;
    const std::hash<std::string> hash;
    if (object.kind == api::Kind::mem) survivor.bytes = static_cast<const Mem&>(object).size;
    // Programs may differ in their options or binaries alone, so no two count as alike.
    if (object.kind == api::Kind::program) survivor.content = object.name.code;
    if (object.kind == api::Kind::kernel) {
        survivor.content =
            hash(static_cast<const Kernel&>(object).function_name) ^ object.parent->name.code;
    }
    return survivor;
}

void add_svm(const Context& context, Origin released, std::map<Word, Survivor>& survivors) {
    for (const auto& [address, allocation] : context.svm) {
        if (bookkeeping().disowned_svm.contains(address)) continue;
        Survivor& survivor = survivors[address] = survivor_in(&context, allocation.created);
        survivor.bytes = allocation.size;
        survivor.context_released = released;
    }
}

void keep_orphaned_svm(const api::ReleaseContext& args, Invocation& call) {
    if (call.handles_known && args.context->references == 1) {
        const ModelLock lock;
        add_svm(*args.context, call.origin(), bookkeeping().orphaned_svm);
    }
    call.proceed();
}

void forget_svm(const void* pointer) {
    const ModelLock lock;
    bookkeeping().orphaned_svm.erase(to_word(pointer));
    bookkeeping().disowned_svm.erase(to_word(pointer));
}

void forget_freed_svm(const api::SVMFree& args, Invocation& call) {
    forget_svm(args.svm_pointer);
    call.proceed();
}

void forget_enqueued_svm(const api::EnqueueSVMFree& args, Invocation& /*call*/) {
    for (void* pointer : std::span(args.svm_pointers, args.num_svm_pointers)) forget_svm(pointer);
}

std::vector<Survivor> all_survivors() {
    const ModelLock lock;
    std::vector<Survivor> survivors;
    std::map<Word, Survivor> svm = bookkeeping().orphaned_svm;
    for_each_object([&](Object& object) {
        if (object.permanent || object.references == 0 || !object.created) return;
        if (object.kind == api::Kind::context) add_svm(static_cast<Context&>(object), {}, svm);
        if (!bookkeeping().disowned.contains({&object, object.name.code}))
            survivors.push_back(survivor_of(object));
    });
    std::ranges::sort(survivors, {}, [](const Survivor& each) {
        return std::pair(each.name.label(), each.name.number());
    });
    for (const auto& [address, survivor] : svm) survivors.push_back(survivor);
    return survivors;
}

// Python does not promise to destroy what is alive at exit, and its users release nothing by hand.
bool is_garbage_collected(const CodeModule* module) {
    return module != nullptr && (module->path.find(".cpython-") != std::string::npos ||
                                 module->path.ends_with(".abi3.so"));
}

bool accumulates(const std::vector<Survivor>& group, const CodeModule* module) {
    std::set<std::size_t> contents;
    for (const Survivor& each : group) contents.insert(each.content);
    const std::size_t alike = group.size() - contents.size() + 1;
    // Nobody keeps a pool of events, and a library's pool of anything else may be large.
    if (group[0].name.label() == Label::event) return alike >= 8;
    return alike >= (module == nullptr || module->is_program ? 64 : 1024);
}

// One whose context the same module has cleaned up. A library's cache cannot know when its caller
// is done with a context.
const Survivor* left_behind(const std::vector<Survivor>& group, const CodeModule* module) {
    const auto found = std::ranges::find_if(group, [&](const Survivor& each) {
        return each.context_released && (module == nullptr || module->is_program ||
                                         module == code_module(each.context_created.site));
    });
    return found != group.end() ? &*found : nullptr;
}

std::string survivors_text(const std::vector<Survivor>& group) {
    const Survivor& first = group[0];
    std::size_t bytes = 0;
    for (const Survivor& each : group) bytes += each.bytes;
    const std::string size = bytes == 0 ? "" : fmt::format(" ({})", counted(bytes, "byte"));
    if (first.name.label() == Label::none)
        return fmt::format("{} had not been freed", counted(bytes, "byte"));
    if (group.size() == 1) {
        return fmt::format("{}{} still had {}", first.name.text(), size,
                           counted(first.references, "reference"));
    }
    return fmt::format("from {} to {}{}, they still had references", first.name.text(),
                       group.back().name.text(), size);
}

std::string leak_fix(const Survivor& survivor) {
    const auto release = [](std::string_view type) {
        return fmt::format("call clRelease{0} once for its creation and once for each clRetain{0}",
                           type);
    };
    switch (survivor.name.label()) {
    case Label::none: return "call clSVMFree before releasing the context";
    case Label::device: return release("Device");
    case Label::context: return release("Context");
    case Label::queue: return release("CommandQueue");
    case Label::sampler: return release("Sampler");
    case Label::program: return release("Program");
    case Label::kernel: return release("Kernel");
    case Label::semaphore: return release("SemaphoreKHR");
    case Label::command_buffer: return release("CommandBufferKHR");
    case Label::event:
        return survivor.created.call->event_param == api::no_param
                   ? release("Event")
                   : "call clReleaseEvent on each event, or pass NULL for event if it is not "
                     "needed";
    default: return release("MemObject");
    }
}

Leak judge_survivors(const std::vector<Survivor>& group) {
    const Survivor& first = group[0];
    const bool svm = first.name.label() == Label::none;
    Violation violation{
        .rule = &object_alive_at_exit,
        .code = CL_SUCCESS,
        .what = fmt::format("made {} that {} never {}",
                            counted(group.size(), svm ? "SVM allocation" : first.name.label_text()),
                            group.size() == 1 ? "was" : "were", svm ? "freed" : "released"),
        .detail = survivors_text(group),
        .fix = leak_fix(first)};
    const CodeModule* module = code_module(first.created.site);
    const bool by_hand = !is_garbage_collected(module);
    if (const Survivor* left = by_hand ? left_behind(group, module) : nullptr) {
        violation.rule = &object_leaked;
        violation.related = {{left->context.text() + " was released", left->context_released}};
    } else if (by_hand && accumulates(group, module)) {
        violation.rule = &objects_accumulate;
    }
    return {first.created, std::move(violation), group.size()};
}

} // namespace

std::span<const Rule* const> rules() { return leak_rules; }

void watch_for_leaks(Pipeline& pipeline) {
    pipeline.add<keep_orphaned_svm, forget_freed_svm>();
    pipeline.add_after_success<forget_enqueued_svm>();
}

std::vector<Leak> find_leaks() {
    if (unseen_calls_possible) return {};
    std::vector<std::vector<Survivor>> groups;
    std::map<std::pair<const void*, const void*>, std::size_t> group_of_origin;
    for (const Survivor& each : all_survivors()) {
        const auto [group, is_new] =
            group_of_origin.try_emplace({each.created.call, each.created.site}, groups.size());
        (is_new ? groups.emplace_back() : groups[group->second]).push_back(each);
    }
    std::vector<Leak> leaks;
    std::ranges::transform(groups, std::back_inserter(leaks), judge_survivors);
    return leaks;
}

void disown_live_objects() {
    const ModelLock lock;
    Bookkeeping& kept = bookkeeping();
    kept.disowned.clear();
    kept.orphaned_svm.clear();
    for_each_object([&](Object& object) {
        if (!object.permanent) kept.disowned.emplace(&object, object.name.code);
        if (object.kind != api::Kind::context) return;
        for (const auto& each : static_cast<Context&>(object).svm)
            kept.disowned_svm.insert(each.first);
    });
}

} // namespace clshim::findings
