// Text that is built in many small pieces, millions of times a second.
#pragma once

#include <charconv>
#include <cstdint>
#include <cstring>
#include <string_view>

#include <fmt/format.h>

namespace clshim::format {

class Line {
public:
    Line& operator<<(std::string_view text) {
        std::memcpy(extend(text.size()), text.data(), text.size());
        return *this;
    }
    Line& operator<<(char letter) {
        buffer_.push_back(letter);
        return *this;
    }
    template <class Integer>
    Line& number(Integer value, int base = 10) {
        constexpr std::size_t longest = 20;
        char* start = extend(longest);
        buffer_.resize(static_cast<std::size_t>(
            std::to_chars(start, start + longest, value, base).ptr - buffer_.data()));
        return *this;
    }
    Line& hex(std::uint64_t value) { return (*this << "0x").number(value, 16); }
    // "850ns", "1.2us", "34.5ms" or "2.0s".
    Line& duration(std::uint64_t nanoseconds);
    // In double quotes, and safe for a terminal. Past `limit` bytes it is cut, and says so.
    Line& quoted(std::string_view text, std::size_t limit);
    // A JSON string. Bytes that are not UTF-8 become U+FFFD.
    Line& json(std::string_view text);

    std::string_view view() const { return {buffer_.data(), buffer_.size()}; }
    void clear() { buffer_.clear(); }

private:
    char* extend(std::size_t size) {
        buffer_.resize(buffer_.size() + size);
        return buffer_.end() - size;
    }

    fmt::basic_memory_buffer<char, 1024> buffer_;
};

} // namespace clshim::format
