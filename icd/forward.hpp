// Handing calls to a vendor's driver.
#pragma once

#include <cstring>

#include "core/model/registry.hpp"
#include "core/pipeline/pipeline.hpp"

namespace clshim::icd {

// Anything else goes down as it is, for the driver to judge.
inline Word real_of(Word handle) {
    const Object* object = find_object(handle);
    return object != nullptr ? object->real : handle;
}

// Drivers do not say which parameters take handles, so any value of that size is looked up.
inline bool translate_value(const void* value, std::size_t size, Word& real) {
    if (size != sizeof(Word) || value == nullptr) return false;
    std::memcpy(&real, value, sizeof real);
    const Object* object = find_object(real);
    if (object != nullptr) real = object->real;
    return object != nullptr;
}

// Swaps clshim's handles for the vendor's, in arrays, properties and structures. Those that are
// arguments themselves are left to forward().
void add_translation(Pipeline& pipeline);

// The last stage.
void forward(Invocation& call);

} // namespace clshim::icd
