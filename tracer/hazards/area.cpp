#include "tracer/hazards/area.hpp"

#include <fmt/core.h>

namespace clshim::hazards {
namespace {

// Grows `span` to that of `count` such pieces, `pitch` apart.
bool repeat(Word& span, Word count, Word& pitch) {
    if (count == 1) pitch = span;
    Word last = 0;
    return count != 0 && pitch >= span && !__builtin_mul_overflow(count - 1, pitch, &last) &&
           !__builtin_add_overflow(last, span, &span);
}

} // namespace

[[gnu::noinline]] std::optional<Area> Area::of_rows(const Region& region, const Size3& extent,
                                                    Word limit) {
    Area area{region.start, 0, extent[0], extent[1], region.row_pitch, region.slice_pitch};
    Word span = area.width;
    if (!repeat(span, extent[1], area.row_pitch) || !repeat(span, extent[2], area.slice_pitch) ||
        __builtin_add_overflow(area.start, span, &area.end) || area.end > limit)
        return std::nullopt;
    return span == extent[0] * extent[1] * extent[2] ? between(area.start, area.end) : area;
}

Word Area::next_byte(Word from) const {
    if (from <= start) return start;
    if (from >= end) return end;
    if (contiguous()) return from;
    const Word slice = (from - start) / slice_pitch;
    const Word in_slice = (from - start) % slice_pitch;
    const Word row = std::min(in_slice / row_pitch, rows - 1);
    return in_slice - row * row_pitch < width ? from : row_start(slice * rows + row + 1);
}

[[gnu::noinline]] bool Area::overlaps(const Area& other) const {
    constexpr int patience = 256;
    Word at = other.start;
    for (int step = 0; step < patience; ++step) {
        const Word mine = next_byte(at);
        if (mine == end) return false;
        at = other.next_byte(mine);
        if (at == other.end) return false;
        if (at == mine) return true;
    }
    return false;
}

[[gnu::noinline]] std::string area_text(const Area& area, const Mem& mem) {
    if (area.contiguous() && area.span() == mem.size)
        return fmt::format("all {} bytes of {}", mem.size, mem.label());
    const Word first = area.start - mem.root_offset();
    return fmt::format("{}bytes {} to {} of {}", area.contiguous() ? "" : "rows within ", first,
                       first + area.span() - 1, mem.label());
}

} // namespace clshim::hazards
