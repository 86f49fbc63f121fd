// How numbers and sequences are stored. Writers make room first; these functions do not check.
#pragma once

#include <cstring>
#include <string>
#include <string_view>

#include "core/api/name.hpp"
#include "tracer/format/layout.hpp"

namespace clshim::format {

using Byte = std::uint8_t;

inline constexpr std::size_t max_word_size = 11;

[[gnu::always_inline]] inline Byte* put_number(Byte* at, Word value) {
    for (; value >= 0x80; value >>= 7) *at++ = static_cast<Byte>(value | 0x80);
    *at = static_cast<Byte>(value);
    return at + 1;
}

constexpr Word zigzag(Word value) { return value << 1 ^ (0 - (value >> 63)); }
constexpr Word unzigzag(Word value) { return value >> 1 ^ (0 - (value & 1)); }

// A word is a name, or a plain number with a label of 0. One too large for that follows an escape.
inline constexpr Word word_escape = 15;

[[gnu::always_inline]] inline Byte* put_plain_word(Byte* at, Word value) {
    return value >> 60 == 0 ? put_number(at, value << 4)
                            : put_number(put_number(at, word_escape), value);
}

// NULL is a zero in its place.
[[gnu::always_inline]] inline Byte* put_sequence_start(Byte* at, Form form, Word length) {
    return put_number(at, (length << 2 | static_cast<Word>(form)) + 1);
}

// For headers and notes, where speed does not matter.
inline void append_number(std::string& bytes, Word value) {
    std::array<Byte, max_word_size> encoded{};
    bytes.append(encoded.data(), put_number(encoded.data(), value));
}

inline void append_text(std::string& bytes, std::string_view text) {
    append_number(bytes, text.size());
    bytes += text;
}

struct WordValue {
    Name name; // Its code is 0 for a plain number.
    Word number = 0;
};

struct SequenceStart {
    bool null;
    Form form;
    Word length;
};

// Past the end it reads zeros, and is no longer intact.
class Cursor {
public:
    Cursor() = default;
    Cursor(const Byte* at, const Byte* end) : at_(at), end_(end) {}
    explicit Cursor(std::string_view bytes)
        : Cursor(reinterpret_cast<const Byte*>(bytes.data()),
                 reinterpret_cast<const Byte*>(bytes.data() + bytes.size())) {}

    const Byte* position() const { return at_; }
    const Byte* end() const { return end_; }
    std::size_t left() const { return static_cast<std::size_t>(end_ - at_); }
    bool intact() const { return intact_; }
    void fail() {
        intact_ = false;
        at_ = end_;
    }

    Byte peek() const { return at_ != end_ ? *at_ : 0; }
    Byte byte() { return at_ != end_ ? *at_++ : (fail(), 0); }
    Word number() {
        Word value = 0;
        for (unsigned shift = 0; shift < 64; shift += 7) {
            const Byte next = byte();
            value |= Word{next & 0x7FU} << shift;
            if (next < 0x80) return value;
        }
        return fail(), 0;
    }
    WordValue word() {
        const Word code = number();
        if (code == word_escape) return {{}, number()};
        return code % 16 == 0 ? WordValue{{}, code >> 4} : WordValue{{code}};
    }
    std::string_view bytes(Word size) {
        if (size > left()) return fail(), std::string_view();
        at_ += size;
        return {reinterpret_cast<const char*>(at_ - size), size};
    }
    std::string_view text() { return bytes(number()); }
    SequenceStart sequence() {
        const Word code = number();
        if (code == 0) return {true, Form::unread, 0};
        return {false, static_cast<Form>((code - 1) & 3), (code - 1) >> 2};
    }

private:
    const Byte* at_ = nullptr;
    const Byte* end_ = nullptr;
    bool intact_ = true;
};

} // namespace clshim::format
