#include "core/model/handle_table.hpp"

namespace clshim {

void HandleTable::insert(Word handle, Object* object) {
    if (slots_ == nullptr || size_ * 2 > slots_.load()->mask) grow();
    Entry& entry = slots_.load()->place(handle);
    if (entry.handle == 0) ++size_;
    entry.object.store(object, std::memory_order_release);
    entry.handle.store(handle, std::memory_order_release);
}

void HandleTable::erase(Word handle, const Object* object) {
    if (probe(handle) != object || object == nullptr) return;
    const Slots& slots = *slots_;
    const auto move = [&](std::size_t to, Word moved, Object* value) {
        slots.entries[to].object.store(value, std::memory_order_release);
        slots.entries[to].handle.store(moved, std::memory_order_release);
    };
    const Word version = version_.load(std::memory_order_relaxed);
    version_.store(version + 1, std::memory_order_release);
    // Closing the gap leaves no markers behind, so churn never forces a rebuild.
    auto gap = static_cast<std::size_t>(&slots.place(handle) - slots.entries);
    for (std::size_t i = (gap + 1) & slots.mask; slots.entries[i].handle != 0;
         i = (i + 1) & slots.mask) {
        const Word next = slots.entries[i].handle;
        if (((i - slots.home(next)) & slots.mask) < ((i - gap) & slots.mask)) continue;
        move(gap, next, slots.entries[i].object);
        gap = i;
    }
    move(gap, 0, nullptr);
    version_.store(version + 2, std::memory_order_release);
    --size_;
}

void HandleTable::grow() {
    const Slots* old = slots_;
    const std::size_t capacity = old == nullptr ? 256 : (old->mask + 1) * 2;
    const auto* larger = new Slots{capacity - 1, new Entry[capacity]{}, old};
    for (std::size_t i = 0; old != nullptr && i <= old->mask; ++i) {
        const Word handle = old->entries[i].handle;
        if (handle == 0) continue;
        Entry& entry = larger->place(handle);
        entry.object.store(old->entries[i].object, std::memory_order_relaxed);
        entry.handle.store(handle, std::memory_order_relaxed);
    }
    slots_ = larger;
}

} // namespace clshim
