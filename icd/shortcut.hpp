// With nothing switched on, most calls to a forwarding ICD need only their handles swapped. The
// pipeline would cost several times what the driver does for the cheapest, so they go round it.
#pragma once

#include "core/model/registry.hpp"
#include "icd/forward.hpp"

namespace clshim::icd {

// Whether some calls of this function make, count and list no object, and have no callback.
constexpr bool has_shortcut(const api::Signature& signature) {
    using api::Meaning;
    // Platforms and devices have extensions to withhold.
    if (signature.handle_params % 2 == 0 || signature.params[0].type.kind <= api::Kind::device)
        return false;
    if (!signature.returns_status() || signature.name.starts_with("clRetain") ||
        signature.name.starts_with("clRelease"))
        return false;
    for (int i = 0; const api::Param& param : signature.params) {
        const bool may_be_absent = i == signature.wait_list_param || i == signature.event_param;
        const bool lists_handles =
            param.type.meaning == Meaning::handle && param.shape != api::Shape::scalar;
        if ((lists_handles && !may_be_absent) || param.type.meaning == Meaning::callback)
            return false;
        ++i;
    }
    return true;
}

// The vendor's function, with `args` translated for it; or null, with `args` as they were.
template <const api::Signature& signature>
[[gnu::always_inline]] inline void* take_shortcut(Word* args, Word& spare) {
    for (const int list : {signature.wait_list_param, signature.event_param}) {
        if (list != api::no_param && args[list] != 0) return nullptr;
    }
    if constexpr (signature.param_name_param != api::no_param) {
        if (api::answer_holds_handles(args[signature.param_name_param])) return nullptr;
    }
    // The loader has just found our dispatch table through this handle, so it is one of ours.
    const Object& subject = *from_word<const Object::Header*>(args[0])->object;
    void* function =
        subject.platform->driver[index_of(signature.id)].load(std::memory_order_relaxed);
    if (function == nullptr) return nullptr;
    args[0] = subject.real;
    for (std::size_t i = 1; signature.handle_params >> i != 0; ++i) {
        if ((signature.handle_params >> i) % 2 != 0) args[i] = real_of(args[i]);
    }
    if constexpr (signature.id == api::SetKernelArg::id) {
        if (translate_value(from_word<const void*>(args[3]), args[2], spare))
            args[3] = to_word(&spare);
    }
    return function;
}

} // namespace clshim::icd
