#include "tracer/format/line.hpp"

#include "core/support/text.hpp"

namespace clshim::format {

Line& Line::duration(std::uint64_t nanoseconds) {
    if (nanoseconds < 1000) return number(nanoseconds) << "ns";
    std::uint64_t tenths = nanoseconds / 100;
    std::string_view unit = "us";
    for (const std::string_view larger : {"ms", "s"}) {
        if (tenths < 10'000) break;
        tenths /= 1000;
        unit = larger;
    }
    return number(tenths / 10) << '.' << static_cast<char>('0' + tenths % 10) << unit;
}

Line& Line::quoted(std::string_view text, std::size_t limit) {
    std::size_t shown = std::min(text.size(), limit);
    // Not in the middle of a character.
    while (shown < text.size() && shown + 3 > limit && (text[shown] & 0xC0) == 0x80) --shown;
    *this << '"';
    for (std::string_view rest = text.substr(0, shown); !rest.empty();) {
        const std::size_t plain = std::min(rest.find_first_of("\"\\"), rest.size());
        *this << printable(rest.substr(0, plain));
        if (plain < rest.size()) *this << '\\' << rest[plain];
        rest.remove_prefix(std::min(plain + 1, rest.size()));
    }
    *this << '"';
    if (shown < text.size()) (*this << "...(").number(text.size()) << " bytes)";
    return *this;
}

Line& Line::json(std::string_view text) {
    *this << '"';
    while (!text.empty()) {
        const auto first = static_cast<unsigned char>(text[0]);
        const std::size_t length = first < 0x80 ? 1 : utf8_length(text);
        const bool c1_control =
            first == 0xC2 && length == 2 && static_cast<unsigned char>(text[1]) < 0xA0;
        if (length == 0) {
            *this << "\\ufffd";
        } else if (first == '"' || first == '\\' || first == '\n') {
            *this << '\\' << (first == '\n' ? 'n' : text[0]);
        } else if (first < 0x20 || first == 0x7F || c1_control) {
            *this << fmt::format("\\u{:04x}", static_cast<unsigned char>(text[length - 1]));
        } else {
            *this << text.substr(0, length);
        }
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return *this << '"';
}

} // namespace clshim::format
