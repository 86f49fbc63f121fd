// Happens-before, as vector clocks of a fixed size.
//
// Each command gets the next ticket and a lane. A clock holds, for each lane, the last ticket that
// is known to come before it. A command goes into a lane whose commands all precede it, and the
// clocks are then exact. With no such lane it shares one, which can only make commands look ordered
// that are not: a race may be missed, but none is invented.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace clshim::hazards {

inline constexpr std::size_t lane_count = 32;

struct Stamp {
    std::size_t lane;
    std::uint64_t ticket;

    auto operator<=>(const Stamp&) const = default; // NOLINT(modernize-use-nullptr)
};

class Clock {
public:
    bool has(Stamp stamp) const { return tickets_[stamp.lane] >= stamp.ticket; }
    void add(Stamp stamp) {
        tickets_[stamp.lane] = std::max(tickets_[stamp.lane], stamp.ticket);
        lanes_ = std::max(lanes_, stamp.lane + 1);
    }
    void merge(const Clock& other) {
        for (std::size_t lane = 0; lane < other.lanes_; ++lane) add(other.in(lane));
    }
    Stamp in(std::size_t lane) const { return {lane, tickets_[lane]}; }
    // Those from here on are empty.
    std::size_t lanes() const { return lanes_; }

private:
    std::size_t lanes_ = 0;
    std::array<std::uint64_t, lane_count> tickets_{};
};

class Timeline {
public:
    // For a new command that comes after `before`.
    Stamp stamp(const Clock& before, std::size_t preferred_lane) {
        const Stamp next{choose_lane(before, preferred_lane), ++tickets_};
        issued_.add(next);
        return next;
    }
    // All of the host's threads count as one, since their own synchronisation cannot be seen.
    void host_saw(const Clock& complete) { complete_.merge(complete); }

    bool complete(Stamp stamp) const { return complete_.has(stamp); }
    bool precedes(Stamp stamp, const Clock& before) const {
        return before.has(stamp) || complete(stamp);
    }
    const Clock& issued() const { return issued_; }

private:
    std::size_t choose_lane(const Clock& before, std::size_t preferred) const {
        if (precedes(issued_.in(preferred), before)) return preferred;
        std::size_t stalest = 0;
        for (std::size_t lane = 0; lane < lane_count; ++lane) {
            if (precedes(issued_.in(lane), before)) return lane;
            if (issued_.in(lane).ticket < issued_.in(stalest).ticket) stalest = lane;
        }
        return stalest;
    }

    std::uint64_t tickets_ = 0;
    Clock issued_;
    Clock complete_;
};

// The process's, under the model's lock.
inline constinit Timeline timeline;

} // namespace clshim::hazards
