#include "tracer/record/clock.hpp"

#include <algorithm>

namespace clshim::record {
namespace {

struct Reading {
    std::uint64_t ticks;
    std::uint64_t ns;
};

Reading first_reading;

// Of a few tries the quickest, since the thread may lose its processor in the middle of one.
Reading read_both_clocks() {
    Reading best{};
    std::uint64_t narrowest = UINT64_MAX;
    for (int tries = 0; tries < 3; ++tries) {
        const std::uint64_t before = Clock::ticks();
        const std::uint64_t ns = system_time_ns();
        const std::uint64_t width = Clock::ticks() - before;
        if (width > narrowest) continue;
        narrowest = width;
        best = {before + width / 2, ns};
    }
    return best;
}

} // namespace

std::uint64_t system_time_ns(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 +
           static_cast<std::uint64_t>(time.tv_nsec);
}

void Clock::start_calibration() { first_reading = read_both_clocks(); }

std::uint64_t Clock::set_right() {
    constexpr double longest_trust_ns = 2e6;
    const Reading now = read_both_clocks();
    base_ticks_ = now.ticks;
    base_ns_ = now.ns;
    trusted_ticks_ = 0;
    if (now.ticks > first_reading.ticks && now.ns > first_reading.ns) {
        const auto measured_ns = static_cast<double>(now.ns - first_reading.ns);
        const double rate = measured_ns / static_cast<double>(now.ticks - first_reading.ticks);
        ns_per_tick_ = static_cast<std::uint64_t>(rate * 0x1p32);
        // Used for no longer than it was measured, the rate adds no more error than one reading
        // has.
        trusted_ticks_ = static_cast<std::uint64_t>(std::min(measured_ns, longest_trust_ns) / rate);
    }
    return now.ns;
}

} // namespace clshim::record
