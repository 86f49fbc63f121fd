// Finds the entries whose address ranges overlap a given one.
#pragma once

#include <bit>
#include <map>
#include <vector>

#include "tracer/hazards/area.hpp"

namespace clshim::hazards {

// Entries are sorted by the magnitude of their length and then by their start, so that one long
// range does not make every search long.
template <class T>
class SpanIndex {
    struct Key {
        Word magnitude;
        Word start;
        Word end;

        auto operator<=>(const Key&) const = default; // NOLINT(modernize-use-nullptr)
    };
    using Entries = std::multimap<Key, T>;

public:
    using Position = typename Entries::iterator;

    Position insert(const Area& area, T value) {
        return entries_.emplace(key_of(area), std::move(value));
    }
    void erase(Position position) { entries_.erase(position); }
    // An entry with the same first and last byte, or null.
    const T* find(const Area& area) const {
        const auto found = entries_.find(key_of(area));
        return found != entries_.end() ? &found->second : nullptr;
    }

    std::vector<T> overlapping(const Area& area, std::size_t most = ~std::size_t{0}) const {
        std::vector<T> found;
        for (auto entry = entries_.begin(); entry != entries_.end();) {
            const Word magnitude = entry->first.magnitude;
            const Word longest = ~Word{0} >> (64 - magnitude);
            entry =
                entries_.lower_bound({magnitude, area.start - std::min(area.start, longest), 0});
            for (; entry != entries_.end() && entry->first < Key{magnitude, area.end, 0}; ++entry) {
                if (entry->first.end > area.start) found.push_back(entry->second);
                if (found.size() == most) return found;
            }
            entry = entries_.lower_bound({magnitude + 1, 0, 0});
        }
        return found;
    }

private:
    static Key key_of(const Area& area) {
        return {static_cast<Word>(std::bit_width(area.span())), area.start, area.end};
    }

    Entries entries_;
};

} // namespace clshim::hazards
