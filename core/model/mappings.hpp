// The regions of a memory object that the host has mapped. A ring buffer may have thousands.
#pragma once

#include <optional>

#include "core/model/object.hpp"
#include "core/support/span_index.hpp"

namespace clshim {

inline constexpr cl_map_flags map_write_flags = CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION;

struct Mapping {
    void* pointer;
    std::size_t offset; // From the first byte mapped
    std::size_t size;   // to the last.
    cl_map_flags flags;
    Origin mapped;
};

class Mappings {
public:
    void add(const Mapping& mapping) {
        Entry& entry = by_pointer_.emplace(mapping.pointer, Entry{mapping})->second;
        if ((mapping.flags & map_write_flags) != 0 && mapping.size != 0)
            entry.place = writable_.insert({mapping.offset, mapping.offset + mapping.size}, &entry);
    }
    // The oldest with that pointer, if there is one.
    void remove(const void* pointer) {
        const auto found = by_pointer_.lower_bound(pointer);
        if (found == by_pointer_.end() || found->first != pointer) return;
        if (found->second.place) writable_.erase(*found->second.place);
        by_pointer_.erase(found);
    }

    std::size_t size() const { return by_pointer_.size(); }
    const Mapping& lowest() const { return by_pointer_.begin()->second; }
    // The last that starts at or before this pointer, or null.
    const Mapping* nearest(const void* pointer) const {
        const auto after = by_pointer_.upper_bound(pointer);
        return after != by_pointer_.begin() ? &std::prev(after)->second : nullptr;
    }
    std::vector<const Mapping*> writable_in(Span offsets) const {
        return writable_.overlapping(offsets);
    }

private:
    struct Entry : Mapping {
        std::optional<SpanIndex<const Mapping*>::Position> place;
    };

    std::multimap<const void*, Entry> by_pointer_;
    SpanIndex<const Mapping*> writable_;
};

} // namespace clshim
