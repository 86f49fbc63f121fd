// Prints recorded values by what the API description says they mean, for people or as JSON.
#pragma once

#include <functional>

#include "tracer/format/call.hpp"
#include "tracer/format/line.hpp"

namespace clshim::format {

inline constexpr std::string_view plain_text = "\x1b[0m";
inline constexpr std::string_view bold = "\x1b[1m";
inline constexpr std::string_view faint = "\x1b[2m";
inline constexpr std::string_view red = "\x1b[1;31m";
inline constexpr std::string_view yellow = "\x1b[33m";
inline constexpr std::string_view cyan = "\x1b[36m";

// A number of 0 is printed as a question mark.
using Renaming = std::function<Name(Name)>;

struct Style {
    bool json = false;
    bool stable = false; // Leave out what differs between two runs of one program.
    bool colour = false;
    const Renaming* rename = nullptr;

    std::string_view paint(std::string_view code) const {
        return code.substr(0, colour ? code.size() : 0);
    }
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
