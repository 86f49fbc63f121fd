// Sizes and offsets as the program gave them, which may be anything. Results stick at `too_large`
// rather than wrap, and nothing of that size fits anywhere.
#pragma once

#include <limits>

#include "core/model/image_layout.hpp"

namespace clshim::checks {

inline constexpr std::size_t too_large = std::numeric_limits<std::size_t>::max();

inline std::size_t plus(std::size_t a, std::size_t b) {
    std::size_t sum = 0;
    return __builtin_add_overflow(a, b, &sum) ? too_large : sum;
}

inline std::size_t times(std::size_t a, std::size_t b) {
    std::size_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? too_large : product;
}

inline bool range_fits(std::size_t offset, std::size_t size, std::size_t limit) {
    const std::size_t end = plus(offset, size);
    return end <= limit && end != too_large;
}

inline bool ranges_overlap(std::size_t a, std::size_t a_size, std::size_t b, std::size_t b_size) {
    return a_size != 0 && b_size != 0 && (a <= b ? b - a < a_size : a - b < b_size);
}

// Rows of bytes, in slices.
struct Block {
    std::size_t start;
    Size3 region; // With no 0.
    std::size_t row_pitch;
    std::size_t slice_pitch;

    // Pitches of 0 mean tightly packed.
    static Block at(const Size3& origin, const Size3& region, std::size_t row_pitch,
                    std::size_t slice_pitch);

    // From its first byte to its last, gaps included.
    std::size_t span() const;
    bool fits(std::size_t limit) const { return range_fits(start, span(), limit); }
};

// Whether they share a byte. Both must fit somewhere, with pitches that keep their rows apart.
bool blocks_overlap(const Block& a, const Block& b);

inline Size3 size3(const std::size_t* values) { return {values[0], values[1], values[2]}; }

} // namespace clshim::checks
