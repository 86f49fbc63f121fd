// Turns a call's arguments into a record. With a signature that is known at compile time, the loops
// unroll and every test of a parameter's description folds away.
#pragma once

#include "core/api/lists.hpp"
#include "core/model/registry.hpp"
#include "core/pipeline/invocation.hpp"
#include "core/support/memory_probe.hpp"
#include "tracer/format/call.hpp"

namespace clshim::record {

using format::Byte;
using format::Form;

// Where a record is being written.
class Space {
public:
    // After room(), there is also enough for a record's fixed parts and all its scalars.
    static constexpr std::size_t slack = (api::max_params + 8) * format::max_word_size;

    // The record may move, so `at` is good only as returned.
    [[gnu::always_inline]] Byte* room(Byte* at, std::size_t size) {
        return static_cast<std::size_t>(limit_ - at) >= size + slack ? at : grow(at, size + slack);
    }

protected:
    ~Space() = default;
    virtual Byte* grow(Byte* at, std::size_t size) = 0;

    Byte* limit_ = nullptr;
};

// Larger arguments are recorded as unread.
inline constexpr std::size_t max_argument_size = std::size_t{256} << 20;

[[gnu::always_inline]] inline Byte* put_handle(Byte* at, Word handle,
                                               const Object* known = nullptr) {
    const Object* object = known != nullptr || handle == 0 ? known : find_object(handle);
    return object != nullptr ? format::put_number(at, object->name.code)
                             : format::put_plain_word(at, handle);
}

[[gnu::always_inline]] inline Byte* put_scalar(Byte* at, const api::Type& type, Word value,
                                               const Object* const* known) {
    if (type.meaning == api::Meaning::handle) return put_handle(at, value, *known);
    return format::put_number(at, format::is_signed(type) ? format::zigzag(value) : value);
}

inline Byte* put_unread(Byte* at) { return format::put_sequence_start(at, Form::unread, 0); }

[[gnu::always_inline]] inline Byte* put_bytes(Space& space, Byte* at, const void* bytes,
                                              std::size_t size) {
    if (size > max_argument_size || !readable(bytes, size)) return put_unread(at);
    at = format::put_sequence_start(space.room(at, size), Form::bytes, size);
    // The usual sizes, without a call.
    if (size == 4) {
        std::memcpy(at, bytes, 4);
    } else if (size == 8) {
        std::memcpy(at, bytes, 8);
    } else {
        std::memcpy(at, bytes, size);
    }
    return at + size;
}

[[gnu::always_inline]] inline Byte* put_words(Space& space, Byte* at, const api::Type& type,
                                              const void* values, std::size_t count) {
    if (count > max_argument_size / format::max_word_size || !readable(values, count * type.size))
        return put_unread(at);
    at = format::put_sequence_start(space.room(at, count * format::max_word_size), Form::words,
                                    count);
    for (std::size_t i = 0; i < count; ++i) {
        Word value = 0;
        if (type.size == sizeof(cl_uint)) {
            const cl_uint narrow = static_cast<const cl_uint*>(values)[i];
            value = format::is_signed(type) ? to_word(static_cast<cl_int>(narrow)) : narrow;
        } else {
            std::memcpy(&value, static_cast<const Byte*>(values) + i * sizeof value, sizeof value);
        }
        at = type.meaning == api::Meaning::handle ? put_handle(at, value)
                                                  : format::put_plain_word(at, value);
    }
    return at;
}

[[gnu::always_inline]] inline Byte* put_kernel_argument(Space& space, Byte* at, const void* value,
                                                        std::size_t size) {
    if (size == sizeof(Word) && readable(value, size)) {
        Word word = 0;
        std::memcpy(&word, value, sizeof word);
        if (const Object* object = find_object(word))
            return put_handle(format::put_sequence_start(at, Form::words, 1), word, object);
    }
    return put_bytes(space, at, value, size);
}

Byte* put_answered_handles(Space& space, Byte* at, const api::Query& query, const void* value,
                           std::size_t count);
// Text, property lists, structures and the like.
Byte* put_composite(Space& space, Byte* at, const Invocation& call, const api::Param& param,
                    const void* value, std::size_t length);

[[gnu::always_inline]] inline Byte* put_param(Space& space, Byte* at, const Invocation& call,
                                              const api::Signature& signature, std::size_t index) {
    using api::Meaning;
    const api::Param& param = signature.params[index];
    const Word arg = call.args[index];
    if (param.shape == api::Shape::scalar)
        return put_scalar(at, param.type, arg, &call.objects[index]);
    if (static_cast<int>(index) == signature.errcode_param)
        return call.errcode_ret != nullptr ? put_unread(at) : format::put_number(at, 0);
    if (arg == 0 || (param.output && arg == to_word(&call.spare_count)))
        return format::put_number(at, 0);
    // The status of each binary is the one output that a failed call writes.
    if (param.output && !call.succeeded() &&
        !(param.type.meaning == Meaning::status && call.status == CL_INVALID_BINARY))
        return put_unread(at);

    const auto* value = from_word<const void*>(arg);
    const std::size_t length =
        param.output ? written_length(signature, param, call.args) : length_of(param, call.args);
    const Meaning meaning = param.type.meaning;
    if (meaning == Meaning::argument) return put_kernel_argument(space, at, value, length);
    if (meaning == Meaning::answer) {
        const int name = signature.param_name_param;
        const bool names_objects = name != api::no_param &&
                                   api::answer_holds_handles(call.args[name]) &&
                                   length % sizeof(Word) == 0;
        return names_objects ? put_answered_handles(space, at, *api::find_query(call.args[name]),
                                                    value, length / sizeof(Word))
                             : put_bytes(space, at, value, length);
    }
    if (meaning <= Meaning::handle) return put_words(space, at, param.type, value, length);
    return put_composite(space, at, call, param, value, length);
}

Byte* put_params_by_description(Space& space, Byte* at, const Invocation& call, bool outputs);

// With UBSan, GCC cannot compare an address with null at compile time.
template <const api::Signature* fixed>
inline constexpr bool is_fixed = true;
template <>
inline constexpr bool is_fixed<nullptr> = false;

template <const api::Signature* fixed, bool outputs, std::size_t index = 0>
[[gnu::always_inline]] inline Byte* put_params(Space& space, Byte* at, const Invocation& call) {
    if constexpr (!is_fixed<fixed>) {
        return put_params_by_description(space, at, call, outputs);
    } else if constexpr (index < fixed->params.size()) {
        if constexpr (fixed->params[index].output == outputs)
            at = put_param(space, at, call, *fixed, index);
        return put_params<fixed, outputs, index + 1>(space, at, call);
    } else {
        return at;
    }
}

template <const api::Signature* fixed = nullptr>
[[gnu::always_inline]] inline Byte* put_inputs(Space& space, Byte* at, const Invocation& call) {
    return put_params<fixed, false>(space, at, call);
}

template <const api::Signature* fixed = nullptr>
[[gnu::always_inline]] inline Byte* put_outputs(Space& space, Byte* at, const Invocation& call) {
    if (call.signature.returns_value && !call.signature.returns_status()) {
        const Object* created = call.created.get();
        at = put_scalar(at, call.signature.result.type, call.result, &created);
    }
    return put_params<fixed, true>(space, at, call);
}

} // namespace clshim::record
