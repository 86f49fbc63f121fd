#include "tracer/format/notes.hpp"

#include "core/support/text.hpp"

namespace clshim::format {
namespace {

template <class Note>
std::optional<Note> if_intact(const Note& note, const Cursor& in) {
    return in.intact() ? std::optional(note) : std::nullopt;
}

} // namespace

std::string encode(const ObjectNote& note) {
    std::string bytes;
    for (const Word number : {note.name.code, note.size, note.element_size})
        append_number(bytes, number);
    append_text(bytes, note.text);
    return bytes;
}

std::string encode(const BuildLogNote& note) {
    std::string bytes;
    append_number(bytes, note.program.code);
    append_text(bytes, note.device);
    append_text(bytes, note.log);
    return bytes;
}

std::string_view encode(const CommandNote& note, CommandBytes& bytes) {
    Byte* at = bytes.data();
    for (const Word number :
         {note.call_id, note.tid, note.queue.code, note.kernel.code, note.bytes, note.called_ns,
          note.queued_ns - note.called_ns, note.submitted_ns - note.queued_ns,
          note.start_ns - note.submitted_ns, note.duration_ns()})
        at = put_number(at, number);
    return {reinterpret_cast<const char*>(bytes.data()),
            static_cast<std::size_t>(at - bytes.data())};
}

std::optional<ModuleNote> decode_module(std::string_view bytes) {
    Cursor in(bytes);
    const ModuleNote note{in.number(), in.number(), in.number(), in.text()};
    return if_intact(note, in);
}

std::optional<ObjectNote> decode_object(std::string_view bytes) {
    Cursor in(bytes);
    const ObjectNote note{{in.number()}, in.number(), in.number(), in.text()};
    return if_intact(note, in);
}

std::optional<BuildLogNote> decode_build_log(std::string_view bytes) {
    Cursor in(bytes);
    const BuildLogNote note{{in.number()}, in.text(), in.text()};
    return if_intact(note, in);
}

std::optional<CommandNote> decode_command(std::string_view bytes, std::uint64_t offset_ns) {
    Cursor in(bytes);
    CommandNote note{in.number(), in.number(), {in.number()}, {in.number()}, in.number()};
    std::uint64_t time = offset_ns;
    for (auto* each :
         {&note.called_ns, &note.queued_ns, &note.submitted_ns, &note.start_ns, &note.end_ns})
        *each = time += in.number();
    return if_intact(note, in);
}

void print_text(Line& line, const CommandNote& command, std::string_view what) {
    line << "device " << command.queue.text() << " ran " << printable(what);
    if (command.kernel.code != 0) line << " (" << command.kernel.text() << ')';
    if (command.bytes != 0) (line << " of ").number(command.bytes) << " bytes";
    (line << " in ").duration(command.duration_ns()) << ", ";
    line.duration(command.start_ns - command.queued_ns) << " after it was queued";
}

} // namespace clshim::format
