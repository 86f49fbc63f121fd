// The rules for handles and lists of handles, which derive from each function's description.
#pragma once

#include "tracer/checks/verdict.hpp"

namespace clshim::checks {

// Masks have a bit for each parameter.
struct HandlePlan {
    std::uint32_t lists = 0;
    std::uint32_t lists_never_empty = 0;
    std::uint32_t buffers = 0;
    std::uint32_t images = 0;
    std::uint32_t pipes = 0;
    bool one_context = false; // All its objects belong to one context.
    bool host_queue = false;
    bool calls_back = false;
    bool subject_only = false; // There is nothing to check but that the first handle is good.
};

HandlePlan plan_handles(const api::Signature& signature);

bool check_all_handles(Verdict& verdict, const HandlePlan& plan);

// Where in a call a handle stands, for messages.
struct Place {
    std::string_view name;
    api::Kind kind;
    cl_int code = CL_SUCCESS; // If it is not the usual one for the kind.
    int index = -1;           // In an array.

    std::string text() const;
};

inline bool is_held(const Object& object) {
    return object.references.load(std::memory_order_relaxed) != 0 || object.permanent;
}

// It also stops the checks, without a refusal, at an object that the model knows too little about.
inline bool check_handles(Verdict& verdict, const HandlePlan& plan) {
    const Invocation& call = verdict.call;
    return (plan.subject_only && call.handles_known && call.objects[0] != nullptr &&
            is_held(*call.objects[0])) ||
           check_all_handles(verdict, plan);
}

[[gnu::cold]] bool judge_doubtful_handle(Verdict& verdict, Word handle, const Place& place);

// `object` is what the handle was found to be. If checking goes on, it is alive and of that kind.
inline bool check_handle(Verdict& verdict, Word handle, const Object* object, const Place& place) {
    if (object != nullptr && object->kind == place.kind && is_held(*object)) return true;
    return judge_doubtful_handle(verdict, handle, place);
}

[[gnu::cold]] bool refuse_other_context(Verdict& verdict, const Object& object, const Object& with);

inline bool check_same_context(Verdict& verdict, const Object& object, const Object& with) {
    return object.context == with.context || !object.described || !with.described ||
           refuse_other_context(verdict, object, with);
}

// `wanted` reads like "a buffer".
[[gnu::cold]] bool refuse_memory_type(Verdict& verdict, const Mem& mem, std::string_view name,
                                      std::string_view wanted);

// `list` has `count` entries, or is NULL and has none.
bool check_list_length(Verdict& verdict, const void* list, std::size_t count, std::string_view name,
                       bool may_be_empty, cl_int code = CL_INVALID_VALUE);

// An output array whose length is in the parameter `name` must hold `needed` entries.
bool check_room(Verdict& verdict, std::string_view name, std::size_t room, std::size_t needed);

// Remembers a failed call, to blame it for a NULL handle later.
void remember_failure(const Invocation& call);

} // namespace clshim::checks
