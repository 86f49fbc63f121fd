// The bytes that one side of a command touches.
#pragma once

#include <string>

#include "core/pipeline/invocation.hpp"

namespace clshim::hazards {

// Rows of equal width, in slices. It is never empty, and no sum or product in it overflows.
struct Area {
    Word start;
    Word end; // Past its last byte.
    Word width;
    Word rows;
    Word row_pitch;
    Word slice_pitch;

    static Area between(Word start, Word end) {
        return {start, end, end - start, 1, end - start, end - start};
    }
    // Nothing if it is empty, overlaps itself, or ends past `limit`.
    static std::optional<Area> of(const Region& region, const Size3& extent,
                                  Word limit = ~Word{0}) {
        if (extent[0] == 0 || region.start > limit || extent[0] > limit - region.start)
            return std::nullopt;
        if (extent[1] == 1 && extent[2] == 1)
            return between(region.start, region.start + extent[0]);
        return of_rows(region, extent, limit);
    }
    static std::optional<Area> of_rows(const Region& region, const Size3& extent, Word limit);

    Word span() const { return end - start; }
    bool contiguous() const { return width == span(); }
    Word row_count() const { return ((span() - 1) / slice_pitch + 1) * rows; }
    Word row_start(Word index) const {
        return start + index / rows * slice_pitch + index % rows * row_pitch;
    }
    Area shifted(Word by) const {
        return {start + by, end + by, width, rows, row_pitch, slice_pitch};
    }
    // Its first byte at or after `from`, or `end`.
    Word next_byte(Word from) const;
    bool touches(Word from, Word to) const { return next_byte(from) < std::min(to, end); }

    // For areas with gaps, both may say no where the proof would take long.
    bool overlaps(const Area& other) const;
    bool covers(const Area& other) const {
        return contiguous() ? start <= other.start && other.end <= end : *this == other;
    }

    bool operator==(const Area&) const = default;
};

// "bytes 0 to 63 of buffer#1", for an area in the object's root.
std::string area_text(const Area& area, const Mem& mem);

} // namespace clshim::hazards
