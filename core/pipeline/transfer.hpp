// Every read, write, copy, fill and map, of buffers, images and SVM, as one kind of thing.
#pragma once

#include "core/model/objects.hpp"

namespace clshim {

struct Invocation;

// One side of a transfer.
struct Region {
    Mem* mem;   // Null for host memory and SVM.
    Word start; // An offset in `mem`, or else an address.
    std::size_t row_pitch;
    std::size_t slice_pitch;

    // From its first byte to its last, gaps included.
    std::size_t span(const Size3& extent) const {
        if (extent[0] == 0 || extent[1] == 0 || extent[2] == 0) return 0;
        return (extent[2] - 1) * slice_pitch + (extent[1] - 1) * row_pitch + extent[0];
    }
};

struct Transfer { // NOLINT(cppcoreguidelines-pro-type-member-init): every call has room for one.
    Size3 extent; // Bytes in a row, rows in a slice, and slices.
    std::optional<Region> source; // None for a fill. What a map covers is its source.
    std::optional<Region> target; // None for a map.

    std::size_t bytes() const { return extent[0] * extent[1] * extent[2]; }
    bool is_one_row() const { return extent[1] == 1 && extent[2] == 1; }
};

// Stages ask Invocation::transfer(), which keeps the answer.
bool describe_transfer(Transfer& transfer, const Invocation& call);

} // namespace clshim
