// Unwinding takes about a microsecond, several times what the rest of a call does. So each step
// that it makes is remembered: how far up the stack the next return address lay, and what it was.
#pragma once

#include <array>
#include <atomic>
#include <optional>

#include "core/api/arguments.hpp"

namespace clshim::findings {

// It takes no lock. An entry that is lost or pushed out only costs another unwinding.
class KnownSteps {
public:
    // A place on the stack, and the address that says whose frame lies above it.
    struct Position {
        Word key;
        const Word* slot;
    };

    void add(Position from, Position to) {
        const auto distance = static_cast<Word>(to.slot - from.slot);
        if (distance >> distance_bits != 0) return;
        const Word way = from.key << distance_bits | distance;
        put(ways_, from.key, way);
        put(steps_, step_of(way, to.key), step_of(way, to.key));
    }

    // The next return address. Nothing unless unwinding has found that one just there before,
    // since a frame with alloca has no fixed size.
    [[gnu::no_sanitize_address]] std::optional<Position> take(Position from) const {
        for (const std::size_t either : {0, 1}) {
            const Word way = ways_[index_of(from.key) ^ either].load(std::memory_order_relaxed);
            const Word distance = way ^ from.key << distance_bits;
            if (distance >> distance_bits != 0) continue;
            const Word step = step_of(way, from.slot[distance]);
            if (steps_[index_of(step)] == step || steps_[index_of(step) ^ 1] == step)
                return Position{from.slot[distance], from.slot + distance};
        }
        return std::nullopt;
    }

private:
    static constexpr int distance_bits = 9;
    static constexpr int index_bits = 11;
    static constexpr Word odd = 0x9E3779B97F4A7C15;
    using Table = std::array<std::atomic<Word>, 1U << index_bits>;

    static std::size_t index_of(Word key) { return key * odd >> (64 - index_bits); }
    static Word step_of(Word way, Word address) { return way * odd + address; }
    static void put(Table& table, Word key, Word entry) {
        const Word before = table[index_of(key)].exchange(entry);
        if (before != entry) table[index_of(key) ^ 1] = before;
    }

    Table ways_{};
    Table steps_{};
};

} // namespace clshim::findings
