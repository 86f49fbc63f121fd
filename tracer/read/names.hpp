// What calls and notes say about objects.
#pragma once

#include <set>

#include "tracer/format/notes.hpp"
#include "tracer/read/thread_reader.hpp"

namespace clshim::read {

// A parameter that is one number or handle; 0 if the call has no such parameter.
format::WordValue scalar_argument(const format::Call& call, int index);
// Has a code of 0 unless the call returned an object.
Name result_name(const format::Call& call);
// Text or bytes; pieces are joined.
std::string text_argument(const format::Call& call, std::string_view param);

// Calls `visit` with each number or name in an array, a structure or a property list.
template <class Visit>
void visit_words(const format::Call& call, int index, Visit visit) {
    if (index == api::no_param) return;
    format::Cursor in = call.argument(index);
    const format::SequenceStart start = in.sequence();
    for (Word i = 0; start.form == format::Form::words && i < start.length && in.intact(); ++i)
        visit(in.word());
}

// Whether any argument, output or result is an object for which `wanted` holds.
template <class Wanted>
bool names_any(const format::Call& call, Wanted wanted) {
    bool found = false;
    const auto look = [&](format::WordValue value) {
        found = found || (value.name.code != 0 && wanted(value.name));
    };
    look({result_name(call)});
    for (int i = 0; i < std::ssize(call.signature->params); ++i) {
        call.signature->params[i].shape == api::Shape::scalar ? look(scalar_argument(call, i))
                                                              : visit_words(call, i, look);
    }
    return found;
}

// The functions of kernels and the devices of queues, from the notes so far.
class Names {
public:
    void learn(const Item& note);
    // Empty if it is not known. It lasts as long as this object.
    std::string_view text_of(std::size_t process, Name name) const;
    // The kernel's function, or else the function that enqueued the command.
    std::string_view describe(const Item& note, const format::CommandNote& command) const;

private:
    std::set<std::string, std::less<>> texts_;
    // By process, for kernels and for queues, in pages by number: a program may make millions.
    using Page = std::array<const std::string*, 16>;
    std::vector<std::unordered_map<Word, Page>> pages_;
};

// Nothing for any other item. Its times are since the run began.
std::optional<format::CommandNote> command_of(const Item& item);

} // namespace clshim::read
