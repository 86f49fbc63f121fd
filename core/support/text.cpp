#include "core/support/text.hpp"

#include <algorithm>
#include <bitset>
#include <numeric>

#include <fmt/core.h>

namespace clshim {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    // find_first_of would call memchr for each character.
    std::bitset<256> separates;
    for (const unsigned char c : separators) separates[c] = true;
    const auto is_separator = [&](unsigned char c) { return separates[c]; };
    std::vector<std::string_view> parts;
    for (const auto* start = text.begin();
         (start = std::find_if_not(start, text.end(), is_separator)) != text.end();
         start = parts.back().end())
        parts.emplace_back(start, std::find_if(start, text.end(), is_separator));
    return parts;
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view space = " \t\r\n\f\v";
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(space)));
    return text.substr(0, text.find_last_not_of(space) + 1);
}

std::string_view without_byte_order_mark(std::string_view text) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string lowercase(std::string_view text) {
    std::string lower(text);
    // Not tolower: the host program's locale must not matter.
    for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return lower;
}

std::string list_text(const std::vector<std::string_view>& items, std::string_view last) {
    std::string text;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (i > 0) text += i + 1 < items.size() ? ", " : fmt::format(" {} ", last);
        text += items[i];
    }
    return text;
}

std::string_view nearest(std::string_view word, const std::vector<std::string_view>& candidates) {
    const std::string wanted = lowercase(word.substr(0, 256));
    std::size_t best_distance = std::max<std::size_t>(2, wanted.size() / 3) + 1;
    std::string_view best;
    for (const auto candidate : candidates) {
        const auto [shorter, longer] = std::minmax({wanted.size(), candidate.size()});
        if (longer - shorter >= best_distance) continue;
        const std::size_t distance = edit_distance(wanted, lowercase(candidate));
        if (distance >= best_distance) continue;
        best_distance = distance;
        best = candidate;
    }
    return best;
}

std::string suggestion(std::string_view word, const std::vector<std::string_view>& candidates) {
    const auto best = nearest(word, candidates);
    return best.empty() ? "" : fmt::format("; did you mean {}?", best);
}

std::size_t utf8_length(std::string_view text) {
    const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
    if (text.empty()) return 0;
    if (byte(0) < 0x80) return 1;
    const std::size_t length = byte(0) >= 0xF0 ? 4 : byte(0) >= 0xE0 ? 3 : 2;
    if (byte(0) < 0xC2 || byte(0) > 0xF4 || text.size() < length) return 0;
    char32_t code = byte(0) & (0x7FU >> length);
    for (std::size_t i = 1; i < length; ++i) {
        if ((byte(i) & 0xC0) != 0x80) return 0;
        code = code << 6 | (byte(i) & 0x3FU);
    }
    const bool overlong = code < (length == 4 ? 0x10000U : length == 3 ? 0x800U : 0x80U);
    return overlong || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF) ? 0 : length;
}

std::string printable(std::string_view text, bool keep_layout) {
    std::string safe;
    while (!text.empty()) {
        const auto first = static_cast<unsigned char>(text[0]);
        const std::size_t length = utf8_length(text);
        const bool layout = first == '\n' || first == '\t';
        // U+0080 to U+009F steer some terminals too.
        const bool control =
            first < 0x20 || first == 0x7F ||
            (first == 0xC2 && length == 2 && static_cast<unsigned char>(text[1]) < 0xA0);
        if (length > 0 && (!control || (layout && keep_layout))) {
            safe += text.substr(0, length);
            text.remove_prefix(length);
            continue;
        }
        safe += layout ? (first == '\n' ? "\\n" : "\\t") : fmt::format("\\x{:02x}", first);
        text.remove_prefix(1);
    }
    return safe;
}

} // namespace clshim
