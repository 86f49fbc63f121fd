#include "tracer/hazards/contents.hpp"

#include <algorithm>

namespace clshim::hazards {
namespace {

constexpr std::size_t most_runs = 1024;

} // namespace

std::size_t Contents::run_at(Word offset) const {
    return runs_.size() == 1
               ? 0
               : std::ranges::upper_bound(runs_, offset, {}, &Run::end) - runs_.begin();
}

void Contents::assign(Word start, Word end, Holds holds) {
    std::size_t first = run_at(start);
    if (runs_[first].holds == holds && runs_[first].end >= end) return;
    if (runs_.size() >= most_runs) {
        runs_ = {{runs_.back().end, Holds::data}};
        return;
    }
    const auto at = [this](std::size_t i) { return runs_.begin() + static_cast<long>(i); };
    if (start_of(first) < start) {
        runs_.insert(at(first), {start, runs_[first].holds});
        ++first;
    }
    const auto kept = std::ranges::upper_bound(runs_, end, {}, &Run::end);
    runs_.insert(runs_.erase(at(first), kept), {end, holds});
    if (first + 1 < runs_.size() && runs_[first + 1].holds == holds) runs_.erase(at(first));
    if (first > 0 && runs_[first - 1].holds == holds) runs_.erase(at(first - 1));
}

[[gnu::noinline]] void Contents::change(const Area& area, Holds holds) {
    if (area.contiguous()) return assign(area.start, area.end, holds);
    const Run& first = runs_[run_at(area.start)];
    if (first.holds == holds && first.end >= area.end) return;
    const Word rows = area.row_count();
    if (rows > most_runs / 4) return assign(area.start, area.end, Holds::data);
    for (Word row = 0; row < rows; ++row)
        assign(area.row_start(row), area.row_start(row) + area.width, holds);
}

[[gnu::noinline]] void Contents::copy(const Area& target, const Contents& from,
                                      const Area& source) {
    const std::size_t first = from.run_at(source.start);
    const std::size_t last = from.run_at(source.end - 1);
    if (first == last) return set(target, from.runs_[first].holds);
    if (!source.contiguous() || !target.contiguous()) {
        const Survey found = from.survey(source);
        if (!found.written) return set(target, Holds::nothing);
        return set(target, found.stubbed ? Holds::stubbed : Holds::data);
    }
    // `from` may be this object.
    const std::vector<Run> pieces(&from.runs_[first], &from.runs_[last] + 1);
    Word start = target.start;
    for (const Run& piece : pieces) {
        const Word end = std::min(piece.end, source.end) - source.start + target.start;
        assign(std::exchange(start, end), end, piece.holds);
    }
}

[[gnu::noinline]] Contents::Survey Contents::survey(const Area& area) const {
    Survey found;
    for (std::size_t i = run_at(area.start); i < runs_.size() && start_of(i) < area.end; ++i) {
        if (!area.touches(start_of(i), runs_[i].end)) continue;
        if (runs_[i].holds == Holds::nothing) {
            ++found.gaps;
            found.gap =
                Area::between(area.next_byte(start_of(i)), std::min(runs_[i].end, area.end));
        } else {
            found.written = true;
            found.stubbed = found.stubbed || runs_[i].holds == Holds::stubbed;
        }
    }
    return found;
}

} // namespace clshim::hazards
