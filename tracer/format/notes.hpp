// What the notes of each kind hold. Decoded text points into the note.
#pragma once

#include <optional>

#include "tracer/format/line.hpp"
#include "tracer/format/wire.hpp"

namespace clshim::format {

struct ModuleNote {
    Word start = 0;
    Word size = 0;
    Word bias = 0;
    std::string_view path;
};

// What the call that made an object does not say.
struct ObjectNote {
    Name name;
    Word size = 0;         // The memory that an image or a pipe takes.
    Word element_size = 0; // Of an image.
    std::string_view text; // A kernel's function, or the name of a queue's device.
};

struct BuildLogNote {
    Name program;
    std::string_view device;
    std::string_view log;
};

// A command that has completed. Times are on the clock of the calls.
struct CommandNote {
    Word call_id = 0;
    Word tid = 0; // Of the thread that enqueued it.
    Name queue;
    Name kernel;
    Word bytes = 0;
    std::uint64_t called_ns = 0; // A moment in its enqueue call.
    std::uint64_t queued_ns = 0;
    std::uint64_t submitted_ns = 0;
    std::uint64_t start_ns = 0;
    std::uint64_t end_ns = 0;

    std::uint64_t duration_ns() const { return end_ns - start_ns; }
};

std::string encode(const ObjectNote& note);
std::string encode(const BuildLogNote& note);
using CommandBytes = std::array<Byte, 10 * max_word_size>;
std::string_view encode(const CommandNote& note, CommandBytes& bytes);

std::optional<ModuleNote> decode_module(std::string_view bytes);
std::optional<ObjectNote> decode_object(std::string_view bytes);
std::optional<BuildLogNote> decode_build_log(std::string_view bytes);
// `offset_ns` is added to each time.
std::optional<CommandNote> decode_command(std::string_view bytes, std::uint64_t offset_ns);

// device queue#1 ran reduce (kernel#2) in 35.0us, 4.1us after it was queued
void print_text(Line& line, const CommandNote& command, std::string_view what);

} // namespace clshim::format
