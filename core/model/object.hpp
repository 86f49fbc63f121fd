// What every OpenCL object has: a name, a handle, references and a history.
#pragma once

#include <atomic>
#include <memory>
#include <utility>

#include "core/api/description.hpp"
#include "core/api/name.hpp"

namespace clshim {

// Who answers an object's calls.
enum class Route : std::uint8_t {
    direct,  // A loader below us. The program holds the vendor's own handles.
    wrapped, // A vendor's ICD that clshim opened. The program holds clshim's handles.
    stub,    // The stub device.
};

// A call in the program.
struct Origin {
    const api::Signature* call = nullptr;
    const void* site = nullptr; // A return address.

    explicit operator bool() const { return call != nullptr; }
};

// A part's private state on an object. It is deleted when the object is destroyed, outside the
// model's lock, in this order and while the object still has its parents.
struct Attachment {
    enum Slot : std::uint8_t {
        hazards,
        host_memory,
        results,
        faults,
        timing,
        device,
        callbacks,
        slots
    };
    virtual ~Attachment() = default;
};

void destroy(Object& object);

// Keeps an object from being destroyed, as children and pending commands do in a driver.
template <class T>
class Ref {
public:
    Ref() = default;
    Ref(T* object) : object_(object) { // NOLINT(google-explicit-constructor)
        if (object_) ++object_->holders;
    }
    Ref(const Ref& other) : Ref(other.object_) {}
    Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
    Ref& operator=(Ref other) noexcept {
        std::swap(object_, other.object_);
        return *this;
    }
    [[gnu::always_inline]] ~Ref() {
        if (object_ && --object_->holders == 0) destroy(*object_);
    }

    T* get() const { return object_; }
    T* operator->() const { return object_; }
    T& operator*() const { return *object_; }
    explicit operator bool() const { return object_ != nullptr; }
    bool operator==(const Ref&) const = default;

private:
    T* object_ = nullptr;
};

struct Object {
    Object(api::Kind of_kind, Label label) : kind(of_kind), name(Name::of(label, 0)) {}
    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;
    virtual ~Object() = default;

    // A handle of clshim's own points here, where loaders look for the dispatch table.
    struct Header {
        const void* dispatch;
        Object* object;
    } header{nullptr, this};

    const api::Kind kind;
    Route route = Route::direct;
    // False if it came from a function that the model does not follow, such as
    // clCreateFromGLBuffer. Then only the members of Object mean anything.
    bool described = false;
    // Platforms and root devices have no reference count.
    bool permanent = false;
    // It then stays readable for a while, without its parents and attachments.
    std::atomic<bool> destroyed = false;
    // A query or a callback has given the program this handle, which then comes with no reference.
    std::atomic<bool> handed_back = false;
    Name name;
    Word handle = 0; // What the program holds.
    Word real = 0;   // What the vendor knows; 0 on the stub device.

    std::atomic<cl_uint> references = 0; // The program's.
    std::atomic<cl_uint> holders = 0;    // Each Ref, and one for all of the program's references.
    Origin created;
    Origin released; // The release that took the program's last reference.

    Platform* platform = nullptr;
    Context* context = nullptr; // For a context, itself. Held through `parent`.
    // The buffer of a sub-buffer or of an image, the program of a kernel, the queue of an event,
    // the device of a sub-device; otherwise the context.
    Ref<Object> parent;

    std::string label() const { return name.text(); }

    // T derives from Attachment and names its slot in `T::slot`.
    template <class T>
    T* attached() const {
        return static_cast<T*>(attachments[T::slot].get());
    }
    template <class T, class... Args>
    T& attach(Args&&... args) {
        if (!attachments[T::slot])
            attachments[T::slot] = std::make_unique<T>(std::forward<Args>(args)...);
        return *attached<T>();
    }
    std::array<std::unique_ptr<Attachment>, Attachment::slots> attachments;

    // Drops whatever keeps other objects or much memory alive.
    virtual void let_go() {}
};

} // namespace clshim
