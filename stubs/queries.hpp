// The stub device's clGet*Info calls are tables, with a row for each name.
#pragma once

#include "core/pipeline/invocation.hpp"

namespace clshim::stubs {

struct Answer {
    std::string bytes;
    cl_int status = CL_SUCCESS;
};

template <class T>
Answer values(std::span<const T> list) {
    return {{reinterpret_cast<const char*>(list.data()), list.size_bytes()}};
}

// T is the specification's type, and is always spelled out.
template <class T>
Answer value(const std::type_identity_t<T>& one) {
    return values<T>({&one, 1});
}

inline Answer text(const std::string& characters) { return {characters + '\0'}; }
inline Answer refusal(cl_int status) { return {{}, status}; }
// NULL for none.
Answer handle_of(const Object* object);
Answer reference_count(const Object& object);

inline constexpr cl_version since_1_1 = profile::version(1, 1);
inline constexpr cl_version since_1_2 = profile::version(1, 2);
inline constexpr cl_version since_2_0 = profile::version(2, 0);
inline constexpr cl_version since_2_1 = profile::version(2, 1);
inline constexpr cl_version since_2_2 = profile::version(2, 2);
inline constexpr cl_version since_3_0 = profile::version(3, 0);

template <class Subject>
struct Row {
    cl_uint name;
    Answer (*answer)(const Subject&);
    cl_version since = 0; // An older platform does not know the name.
};

bool has_version(const Platform& platform, cl_version version);
void give(Invocation& call, const Answer& answer);

template <class Subject, std::size_t size>
void answer_from(const Row<Subject> (&table)[size], const Subject& subject, Invocation& call) {
    const Word name = call.args[call.signature.param_name_param];
    for (const Row<Subject>& row : table) {
        if (row.name == name && (row.since == 0 || has_version(*call.platform, row.since)))
            return give(call, row.answer(subject));
    }
    call.fail(CL_INVALID_VALUE);
}

} // namespace clshim::stubs
