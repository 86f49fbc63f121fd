// How arguments travel through clshim. Every OpenCL parameter is an integer or a pointer, so a call
// is an array of words; generated/calls.hpp gives each function a typed view of that array.
#pragma once

#include <cstdint>
#include <type_traits>

#include "core/api/opencl.hpp"
#include "generated/ids.hpp"

namespace clshim {

using Word = std::uint64_t;

struct Object;
struct Platform;
struct Device;
struct Context;
struct Queue;
struct Mem;
struct Sampler;
struct Program;
struct Kernel;
struct Event;
struct Opaque;

// Signed values are sign-extended.
template <class T>
Word to_word(T value) {
    if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
        return reinterpret_cast<Word>(value);
    } else {
        return static_cast<Word>(value);
    }
}

template <class T>
T from_word(Word word) {
    if constexpr (std::is_pointer_v<T>) {
        return reinterpret_cast<T>(word);
    } else {
        return static_cast<T>(word);
    }
}

// A handle argument and the object that it names. `object` is null for NULL and for anything that
// is not an object of this type.
template <class T>
struct Handle {
    Word value;
    Object* object;

    T* get() const { return static_cast<T*>(object); }
    T* operator->() const { return get(); }
    T& operator*() const { return *get(); }
    explicit operator bool() const { return object != nullptr; }
};

namespace api {

using context_notify_fn = void (*)(const char*, const void*, size_t, void*);
using context_destructor_fn = void (*)(cl_context, void*);
using mem_destructor_fn = void (*)(cl_mem, void*);
using program_notify_fn = void (*)(cl_program, void*);
using program_destructor_fn = void (*)(cl_program, void*);
using event_notify_fn = void (*)(cl_event, cl_int, void*);
using svm_free_fn = void (*)(cl_command_queue, cl_uint, void**, void*);
using native_kernel_fn = void (*)(void*);

} // namespace api
} // namespace clshim
