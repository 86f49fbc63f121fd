#include "core/model/registry.hpp"

#include "core/model/lock.hpp"
#include "core/support/thread_state.hpp"

namespace clshim {

constinit HandleTable objects_by_handle;
constinit std::atomic<bool> unseen_calls_possible = false;

namespace {

constinit HandleTable wrappers_by_real;
const void* dispatch_table = nullptr;
std::array<Word, label_texts.size()> objects_named{};

// Destroyed objects stay findable, so that a stale handle is a finding rather than a crash.
std::array<Object*, 8192> quarantine{};
std::size_t quarantined = 0;

Object* new_object(api::Kind kind) {
    using enum api::Kind;
    switch (kind) {
    case platform: return new Platform;
    case device: return new Device;
    case context: return new Context;
    case queue: return new Queue;
    case mem: return new Mem;
    case sampler: return new Sampler;
    case program: return new Program;
    case kernel: return new Kernel;
    case event: return new Event;
    case semaphore: return new Opaque(kind, Label::semaphore);
    case command_buffer: return new Opaque(kind, Label::command_buffer);
    default: return new Opaque(kind, Label::command);
    }
}

bool has_own_handle(const Object& object) {
    return object.route != Route::direct && object.kind < api::Kind::semaphore;
}

void bury(Object& object) {
    const ModelLock lock;
    if (object.route == Route::wrapped) wrappers_by_real.erase(object.real, &object);
    Object* oldest = std::exchange(quarantine[quarantined++ % quarantine.size()], &object);
    if (oldest == nullptr) return;
    objects_by_handle.erase(oldest->handle, oldest);
    delete oldest;
}

} // namespace

void set_dispatch_table(const void* table) { dispatch_table = table; }

Object* find_by_real(Route route, Word real) {
    Object* object = route == Route::wrapped ? wrappers_by_real.find(real) : find_object(real);
    return object != nullptr && !object->destroyed ? object : nullptr;
}

Ref<Object> make_object(api::Kind kind, Route route, Platform* platform) {
    Object* object = new_object(kind);
    object->route = route;
    object->platform = kind == api::Kind::platform ? static_cast<Platform*>(object) : platform;
    if (kind == api::Kind::context) object->context = static_cast<Context*>(object);
    object->header.dispatch = dispatch_table;
    if (has_own_handle(*object)) object->handle = to_word(&object->header);
    return object;
}

void publish(Object& object, Word real) {
    const ModelLock lock;
    if (object.name.number() != 0) return;
    const Label label = object.name.label();
    object.name = Name::of(label, ++objects_named[static_cast<std::size_t>(label)]);
    object.real = real;
    if (!has_own_handle(object)) object.handle = real;
    retain(object);
    objects_by_handle.insert(object.handle, &object);
    if (object.route == Route::wrapped) wrappers_by_real.insert(real, &object);
}

void publish_permanent(Object& object, Word real) {
    object.permanent = true;
    ++object.holders;
    publish(object, real);
}

void restart_names() {
    const ModelLock lock;
    objects_named = {};
}

void retain(Object& object) {
    if (object.permanent || object.destroyed) return;
    if (object.references++ == 0) ++object.holders;
}

void release(Object& object, Origin origin) {
    cl_uint count = object.references;
    do {
        if (count == 0) return;
    } while (!object.references.compare_exchange_weak(count, count - 1));
    if (count > 1) return;
    object.released = origin;
    if (--object.holders == 0) destroy(object);
}

void destroy(Object& object) {
    // Attachments call the program's destructor callbacks, which may call OpenCL.
    if (this_thread.lock != nullptr) return ModelLock::after_unlock([&object] { destroy(object); });
    if (object.destroyed.exchange(true)) return;
    for (auto& attachment : object.attachments) attachment.reset();
    object.let_go();
    object.context = nullptr;
    object.parent = {};
    if (object.name.number() == 0) {
        delete &object;
    } else {
        bury(object);
    }
}

void for_each_object(const std::function<void(Object&)>& visit) {
    const ModelLock lock;
    objects_by_handle.for_each([&](Object& object) {
        if (!object.destroyed) visit(object);
    });
}

} // namespace clshim
