// The API description as C++ sees it. The data comes from functions.txt, types.txt and queries.txt.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/api/arguments.hpp"

namespace clshim::api {

// Meaning, Shape and Kind are stored in traces: append, never reorder.

enum class Meaning : std::uint8_t {
    number,
    integer,
    boolean,
    enumeration,
    bits,
    status,
    version,
    address,
    callback,
    handle,
    text,
    bytes,
    properties, // Key and value pairs.
    partition,  // A partition scheme and its values.
    image_format,
    image_desc,
    buffer_region,
    name_version,
    color,    // A fill colour, whose size follows from the image.
    argument, // A kernel argument: bytes, or a handle.
    answer,   // The result of a query, whose type follows from param_name.
};

enum class Shape : std::uint8_t {
    scalar,     // The argument is the value.
    single,     // It points to one value.
    array,      // It points to `length` values.
    terminated, // It points to values that end with a zero.
    pieces,     // It points to `length` pointers, each to text or bytes.
};

enum class Kind : std::uint8_t {
    none,
    platform,
    device,
    context,
    queue,
    mem,
    sampler,
    program,
    kernel,
    event,
    semaphore,
    command_buffer,
    mutable_command,
};

struct Type {
    Meaning meaning;
    std::uint8_t size; // Of one value, in bytes.
    Kind kind;
    Group group;
};

inline constexpr std::int8_t no_param = -1;

struct Param {
    std::string_view name;
    Type type;
    Shape shape;
    bool output;
    bool nullable;             // A handle that may be NULL.
    std::int8_t length_param;  // The parameter that holds the length,
    std::uint8_t fixed_length; // or the length itself.
    std::int8_t related_param; // An output's count, or the sizes of pieces.
};

enum class Role : std::uint8_t {
    slot,      // In the ICD dispatch table, at index `id`.
    extension, // Handed out by name.
    legacy,    // The same, in its form before cl_khr_command_buffer 0.9.5.
    callback,  // A function of the program's that the driver calls.
};

struct Signature {
    CallId id;
    CallId behaves_as; // Itself, or the core function of which it is another name.
    std::string_view name;
    Role role;
    bool returns_value;
    Param result;
    std::span<const Param> params;

    // These follow from `params`; see with_known_params().
    std::int8_t errcode_param = no_param;
    std::int8_t wait_list_param = no_param;
    std::int8_t event_param = no_param;
    std::int8_t blocking_param = no_param;
    std::int8_t param_name_param = no_param;
    std::int8_t counted_param = no_param; // An output array whose count goes to another parameter.
    std::uint32_t handle_params = 0;      // A bit for each parameter that is one handle.

    constexpr bool returns_status() const { return result.type.meaning == Meaning::status; }
    constexpr int index_of(std::string_view param) const {
        for (std::size_t i = 0; i < params.size(); ++i) {
            if (params[i].name == param) return static_cast<int>(i);
        }
        return no_param;
    }
};

// Finds the parameters that many functions share.
constexpr Signature with_known_params(Signature of) {
    for (std::int8_t i = 0; const Param& param : of.params) {
        if (param.name == "errcode_ret") of.errcode_param = i;
        if (param.name == "event_wait_list") of.wait_list_param = i;
        if (param.name == "event" && param.output) of.event_param = i;
        if (param.name.starts_with("blocking")) of.blocking_param = i;
        if (param.name == "param_name") of.param_name_param = i;
        if (param.output && param.related_param != no_param) of.counted_param = i;
        if (param.type.meaning == Meaning::handle && param.shape == Shape::scalar)
            of.handle_params |= 1U << i;
        ++i;
    }
    return of;
}

constexpr std::size_t index_of(CallId id) { return static_cast<std::size_t>(id); }

std::span<const Signature* const> signatures();
const Signature& signature_of(CallId id);
// Of two forms with one name, the current. Null if there is none.
const Signature* find_signature(std::string_view name);

struct Query {
    cl_uint value;
    std::string_view name;
    std::string_view owner; // "device", "mem", ...: the first column of queries.txt.
    Type type;
    bool array;
};

std::span<const Query> queries();
const Query* find_query(std::uint64_t param_name);
const Query* find_query(std::string_view name);

// Every query of every program asks this, so it is one bit of a table.
extern const std::array<std::uint64_t, 0x10000 / 64> answers_with_handles;
inline bool answer_holds_handles(std::uint64_t param_name) {
    return param_name < 0x10000 &&
           (answers_with_handles[param_name / 64] >> param_name % 64) % 2 != 0;
}

} // namespace clshim::api
