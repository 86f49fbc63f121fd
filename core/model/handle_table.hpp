#pragma once

#include <atomic>

#include "core/api/arguments.hpp"

namespace clshim {

// Maps handles to objects. Every call looks something up, so readers take no lock and write
// nothing: they try again if a writer moved entries meanwhile. Writers hold the model's lock.
class HandleTable {
public:
    Object* find(Word handle) const {
        for (;;) {
            const Word before = version_.load(std::memory_order_acquire);
            Object* found = probe(handle);
            if (before % 2 == 0 && version_.load(std::memory_order_acquire) == before) return found;
        }
    }

    // Replaces an earlier object with that handle, since drivers reuse addresses.
    void insert(Word handle, Object* object);
    // Does nothing if the handle now belongs to another object.
    void erase(Word handle, const Object* object);

    template <class Visit>
    void for_each(Visit visit) const {
        const Slots* slots = slots_.load();
        for (std::size_t i = 0; slots != nullptr && i <= slots->mask; ++i) {
            if (slots->entries[i].handle != 0) visit(*slots->entries[i].object.load());
        }
    }

private:
    struct Entry {
        std::atomic<Word> handle;
        std::atomic<Object*> object;
    };
    struct Slots {
        std::size_t mask;
        Entry* entries;
        const Slots* outgrown; // Kept, because a reader may still be in it.

        std::size_t home(Word handle) const { return (handle * 0x9E3779B97F4A7C15 >> 32) & mask; }
        // The entry that holds the handle, or the empty one where it would go.
        Entry& place(Word handle) const {
            for (std::size_t i = home(handle);; i = (i + 1) & mask) {
                const Word held = entries[i].handle.load(std::memory_order_acquire);
                if (held == handle || held == 0) return entries[i];
            }
        }
    };

    Object* probe(Word handle) const {
        const Slots* slots = slots_.load(std::memory_order_acquire);
        if (slots == nullptr) return nullptr;
        for (std::size_t i = slots->home(handle);; i = (i + 1) & slots->mask) {
            const Word held = slots->entries[i].handle.load(std::memory_order_acquire);
            if (held == 0) return nullptr;
            if (held == handle) return slots->entries[i].object.load(std::memory_order_acquire);
        }
    }
    void grow();

    std::atomic<const Slots*> slots_ = nullptr;
    std::atomic<Word> version_ = 0; // Odd while entries move.
    std::size_t size_ = 0;
};

} // namespace clshim
