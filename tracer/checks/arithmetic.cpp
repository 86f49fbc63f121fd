#include "tracer/checks/arithmetic.hpp"

namespace clshim::checks {

Block Block::at(const Size3& origin, const Size3& region, std::size_t row_pitch,
                std::size_t slice_pitch) {
    if (row_pitch == 0) row_pitch = region[0];
    if (slice_pitch == 0) slice_pitch = times(row_pitch, region[1]);
    return {plus(origin[0], plus(times(origin[1], row_pitch), times(origin[2], slice_pitch))),
            region, row_pitch, slice_pitch};
}

std::size_t Block::span() const {
    return plus(region[0],
                plus(times(region[1] - 1, row_pitch), times(region[2] - 1, slice_pitch)));
}

// The specification's shortcut needs equal pitches, which two sub-buffers need not have. Walking
// both lists of rows in step is exact, and costs less than the copy.
bool blocks_overlap(const Block& a, const Block& b) {
    if (!ranges_overlap(a.start, a.span(), b.start, b.span())) return false;
    const auto row_start = [](const Block& block, std::size_t row) {
        return block.start + row % block.region[1] * block.row_pitch +
               row / block.region[1] * block.slice_pitch;
    };
    std::size_t i = 0;
    std::size_t j = 0;
    while (i < a.region[1] * a.region[2] && j < b.region[1] * b.region[2]) {
        const std::size_t in_a = row_start(a, i);
        const std::size_t in_b = row_start(b, j);
        if (ranges_overlap(in_a, a.region[0], in_b, b.region[0])) return true;
        ++(in_a < in_b ? i : j);
    }
    return false;
}

} // namespace clshim::checks
