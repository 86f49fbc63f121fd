#include "tracer/read/names.hpp"

namespace clshim::read {
namespace {

Word page_of(Name name) { return Name::of(name.label(), name.number() / 16).code; }

} // namespace

format::WordValue scalar_argument(const format::Call& call, int index) {
    if (index == api::no_param || index >= std::ssize(call.signature->params)) return {};
    const api::Param& param = call.signature->params[index];
    format::Cursor in = call.argument(index);
    return param.shape == api::Shape::scalar ? read_scalar(in, param.type) : format::WordValue();
}

Name result_name(const format::Call& call) {
    format::Cursor in = call.result();
    return call.signature->result.type.meaning == api::Meaning::handle ? in.word().name : Name();
}

std::string text_argument(const format::Call& call, std::string_view param) {
    const int index = call.signature->index_of(param);
    if (index == api::no_param) return "";
    format::Cursor in = call.argument(index);
    const format::SequenceStart start = in.sequence();
    if (start.form == format::Form::bytes) return std::string(in.bytes(start.length));
    std::string text;
    for (Word i = 0; start.form == format::Form::pieces && i < start.length && in.intact(); ++i)
        text += in.bytes(in.sequence().length);
    return text;
}

void Names::learn(const Item& note) {
    const auto facts =
        note.is_note(format::NoteKind::object) ? format::decode_object(note.note) : std::nullopt;
    if (!facts || facts->text.empty()) return;
    auto text = texts_.find(facts->text);
    if (text == texts_.end()) text = texts_.emplace(facts->text).first;
    pages_.resize(std::max(pages_.size(), note.process + 1));
    pages_[note.process][page_of(facts->name)][facts->name.number() % 16] = &*text;
}

std::string_view Names::text_of(std::size_t process, Name name) const {
    if (process >= pages_.size()) return "";
    const auto page = pages_[process].find(page_of(name));
    const std::string* text =
        page != pages_[process].end() ? page->second[name.number() % 16] : nullptr;
    return text != nullptr ? *text : std::string_view("");
}

std::string_view Names::describe(const Item& note, const format::CommandNote& command) const {
    if (const auto function = text_of(note.process, command.kernel); !function.empty())
        return function;
    return note.file->schema().find(command.call_id)->name;
}

std::optional<format::CommandNote> command_of(const Item& item) {
    if (!item.is_note(format::NoteKind::command)) return std::nullopt;
    const auto command = format::decode_command(item.note, item.offset_ns);
    return command && item.file->schema().find(command->call_id) != nullptr ? command
                                                                            : std::nullopt;
}

} // namespace clshim::read
