// The stable names of objects, such as buffer#3.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "core/api/arguments.hpp"

namespace clshim {

// Stored in traces, in the low four bits of a name.
enum class Label : std::uint8_t {
    none,
    platform,
    device,
    context,
    queue,
    buffer,
    image,
    pipe,
    sampler,
    program,
    kernel,
    event,
    semaphore,
    command_buffer,
    command,
};

inline constexpr std::array<std::string_view, 16> label_texts{
    "object",  "platform", "device", "context", "queue",     "buffer",         "image",   "pipe",
    "sampler", "program",  "kernel", "event",   "semaphore", "command_buffer", "command", "object"};

struct Name {
    Word code = 0;

    static constexpr Name of(Label label, Word number) { return {number << 4 | Word(label)}; }
    constexpr Label label() const { return Label(code & 15); }
    constexpr Word number() const { return code >> 4; }
    constexpr std::string_view label_text() const { return label_texts[code & 15]; }
    std::string text() const { return std::string(label_text()) + '#' + std::to_string(number()); }
    constexpr bool operator==(const Name&) const = default;
};

} // namespace clshim
