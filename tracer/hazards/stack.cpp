#include "tracer/hazards/stack.hpp"

#include <unwind.h>

#include <algorithm>

namespace clshim::hazards {

Stack::Stack() {
    constexpr std::size_t most_frames = 256;
    boundaries_.reserve(most_frames);
    const auto visit = [](_Unwind_Context* context, void* data) {
        auto& boundaries = *static_cast<std::vector<Boundary>*>(data);
        const Word address = _Unwind_GetCFA(context);
        // Beyond a step backwards lies another stack.
        if (!boundaries.empty() && address < boundaries.back().address) return _URC_END_OF_STACK;
        boundaries.push_back({address, _Unwind_GetIP(context)});
        return boundaries.size() < most_frames ? _URC_NO_REASON : _URC_END_OF_STACK;
    };
    _Unwind_Backtrace(visit, &boundaries_);
}

std::optional<Frame> Stack::frame_of(Word address) const {
    const auto end = std::ranges::upper_bound(boundaries_, address, {}, &Boundary::address);
    if (end == boundaries_.begin() || end == boundaries_.end()) return std::nullopt;
    // A frame that seems this large spans the gap between two stacks.
    constexpr Word largest_frame = Word{1} << 26;
    if (end->address - (end - 1)->address > largest_frame) return std::nullopt;
    return Frame{end->address, end->return_address, boundaries_.back().address};
}

bool Stack::has_left(const Frame& frame) const {
    return !boundaries_.empty() && boundaries_.back().address == frame.stack_end &&
           std::ranges::none_of(boundaries_, [&](const Boundary& each) {
               return each.address == frame.end && each.return_address == frame.return_address;
           });
}

} // namespace clshim::hazards
