// Finding objects by handle, and their lives. A handle is never dereferenced on trust.
#pragma once

#include <functional>

#include "core/model/handle_table.hpp"
#include "core/model/objects.hpp"

namespace clshim {

extern HandleTable objects_by_handle;
// The program has a vendor's function that clshim does not know. From then on an unknown handle may
// be a good one, and an object may have been retained, written or waited for unseen.
extern std::atomic<bool> unseen_calls_possible;

// Of any kind, destroyed ones included. Null for NULL and for anything unknown.
inline Object* find_object(Word handle) { return objects_by_handle.find(handle); }

template <class T>
T* find(typename T::ClHandle handle) {
    Object* object = find_object(to_word(handle));
    return object != nullptr && object->kind == T::kind_value ? static_cast<T*>(object) : nullptr;
}

// The live object that stands for a vendor's handle.
Object* find_by_real(Route route, Word real);

// An object that has no handle or name yet. It is deleted if it is never published.
Ref<Object> make_object(api::Kind kind, Route route, Platform* platform);

template <class T>
Ref<T> make_object(Route route, Platform* platform) {
    return static_cast<T*>(make_object(T::kind_value, route, platform).get());
}

// Gives it its name and handle, and the program its first reference. Does so only once.
void publish(Object& object, Word real);
// The same for an object that the program did not create and need not release.
void publish_permanent(Object& object, Word real);

// New objects are numbered from 1 again, and may then share a name with an older one.
void restart_names();

// The program's references. Releasing more than it has changes nothing.
void retain(Object& object);
void release(Object& object, Origin origin);

// Every published object that is not destroyed, under the model's lock.
void for_each_object(const std::function<void(Object&)>& visit);

// The table that clshim's own handles point to. Set before the first is made.
void set_dispatch_table(const void* table);

} // namespace clshim
