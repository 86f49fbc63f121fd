// Which bytes of a memory object hold what.
#pragma once

#include <vector>

#include "tracer/hazards/area.hpp"

namespace clshim::hazards {

enum class Holds : std::uint8_t {
    nothing,
    data,
    stubbed, // A kernel that did not run should have written them.
};

// Where exactness would cost much time or memory, bytes count as data.
class Contents {
public:
    struct Survey {
        bool written = false; // Any byte, if only by a stubbed kernel.
        bool stubbed = false;
        std::size_t gaps = 0; // Stretches that hold nothing,
        Area gap{};           // and the last of them.
    };

    Contents(Word size, Holds holds) : runs_{{size, holds}} {}

    // Most objects hold the same throughout.
    bool all(Holds holds) const { return runs_.size() == 1 && runs_[0].holds == holds; }
    void set(const Area& area, Holds holds) {
        if (!all(holds)) change(area, holds);
    }
    void copy(const Area& target, const Contents& from, const Area& source);
    Survey survey(const Area& area) const;

private:
    struct Run {
        Word end; // It begins where the one before it ends.
        Holds holds;
    };

    std::size_t run_at(Word offset) const;
    Word start_of(std::size_t run) const { return run == 0 ? 0 : runs_[run - 1].end; }
    void change(const Area& area, Holds holds);
    void assign(Word start, Word end, Holds holds);

    std::vector<Run> runs_; // Neighbours differ.
};

} // namespace clshim::hazards
