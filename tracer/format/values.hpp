// Prints recorded values by what the API description says they mean, for people or as JSON.
#pragma once

#include "tracer/format/call.hpp"
#include "tracer/format/line.hpp"

namespace clshim::format {

struct Style {
    bool json = false;
    bool stable = false; // Leave out what differs between two runs of one program.
};

class ValuePrinter {
public:
    ValuePrinter(Line& line, Style style) : line_(line), style_(style) {}

    void argument(const Call& call, std::size_t index);
    void scalar(const api::Type& type, WordValue value);

private:
    void null();
    void symbol(std::string_view text);
    void name(Name name);
    void address(Word value);
    void enumeration(api::Group group, std::int64_t value);
    void bits(api::Group group, Word value);
    void text(std::string_view value);
    void raw_bytes(std::string_view value);
    void kernel_argument(std::string_view value);
    void blob(const api::Type& type, std::string_view value);
    void answer(const api::Query* query, std::string_view value);
    void name_and_version(const char* value);
    void words(const api::Type& type, bool single, Cursor& in, Word length);
    void properties(Cursor& in, Word length, bool pairs);
    void structure(const api::Type& type, std::span<const WordValue> fields);
    void pieces(const api::Type& type, Cursor& in, Word length);
    template <class Print>
    void list(Word length, bool single, Print print);

    Line& line_;
    Style style_;
};

} // namespace clshim::format
