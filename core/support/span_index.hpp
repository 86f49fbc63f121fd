// Finds the entries whose address ranges overlap a given one.
#pragma once

#include <bit>
#include <cstdint>
#include <map>
#include <vector>

namespace clshim {

// Never empty. Anything with a `start` and an `end` converts to it.
struct Span {
    Span(std::size_t from, std::size_t to) : start(from), end(to) {}
    template <class Range>
    Span(const Range& range)
        : Span(range.start, range.end) {} // NOLINT(google-explicit-constructor)

    std::size_t start;
    std::size_t end;
};

// Entries are sorted by the magnitude of their length and then by their start, so that one long
// range does not make every search long.
template <class T>
class SpanIndex {
    struct Key {
        std::size_t magnitude;
        std::size_t start;
        std::size_t end;

        auto operator<=>(const Key&) const = default; // NOLINT(modernize-use-nullptr)
    };
    using Entries = std::multimap<Key, T>;

public:
    using Position = typename Entries::iterator;

    Position insert(Span span, T value) { return entries_.emplace(key_of(span), std::move(value)); }
    void erase(Position position) { entries_.erase(position); }
    // An entry with the same first and last byte, or null.
    const T* find(Span span) const {
        const auto found = entries_.find(key_of(span));
        return found != entries_.end() ? &found->second : nullptr;
    }

    std::vector<T> overlapping(Span span, std::size_t most = SIZE_MAX) const {
        std::vector<T> found;
        for (auto entry = entries_.begin(); entry != entries_.end();) {
            const std::size_t magnitude = entry->first.magnitude;
            const std::size_t longest = SIZE_MAX >> (64 - magnitude);
            entry =
                entries_.lower_bound({magnitude, span.start - std::min(span.start, longest), 0});
            for (; entry != entries_.end() && entry->first < Key{magnitude, span.end, 0}; ++entry) {
                if (entry->first.end > span.start) found.push_back(entry->second);
                if (found.size() == most) return found;
            }
            entry = entries_.lower_bound({magnitude + 1, 0, 0});
        }
        return found;
    }

private:
    static Key key_of(Span span) {
        return {static_cast<std::size_t>(std::bit_width(span.end - span.start)), span.start,
                span.end};
    }

    Entries entries_;
};

} // namespace clshim
