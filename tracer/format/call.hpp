// A recorded call. It points into the bytes that it was decoded from.
#pragma once

#include "core/api/description.hpp"
#include "tracer/format/wire.hpp"

namespace clshim::format {

struct Call {
    const api::Signature* signature = nullptr;
    std::uint64_t start_ns = 0;
    std::uint64_t duration_ns = 0;
    Word site = 0;
    bool returned = false; // Until then there is no status, result, duration or output.
    cl_int status = CL_SUCCESS;

    // Where each parameter's value begins, and the result's. Use argument() and result().
    std::array<const Byte*, api::max_params + 1> values{};
    const Byte* inputs_end = nullptr;
    const Byte* outputs_end = nullptr;

    Cursor argument(std::size_t index) const {
        if (!signature->params[index].output) return {values[index], inputs_end};
        return returned ? Cursor(values[index], outputs_end) : Cursor();
    }
    bool has_result() const { return signature->returns_value && !signature->returns_status(); }
    Cursor result() const {
        return returned && has_result() ? Cursor(values.back(), outputs_end) : Cursor();
    }
};

constexpr bool is_signed(const api::Type& type) {
    return type.meaning == api::Meaning::integer || type.meaning == api::Meaning::status ||
           (type.meaning == api::Meaning::enumeration &&
            type.group == api::Group::command_execution_status);
}

// The value of a parameter of Shape::scalar.
inline WordValue read_scalar(Cursor& in, const api::Type& type) {
    if (type.meaning == api::Meaning::handle) return in.word();
    return {{}, is_signed(type) ? unzigzag(in.number()) : in.number()};
}

// Each notes where the values are, and moves past them.
void read_inputs(Cursor& in, Call& call);
void read_outputs(Cursor& in, Call& call);

} // namespace clshim::format
