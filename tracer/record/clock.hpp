// CLOCK_MONOTONIC at a third of its cost: the processor's counter, scaled, and set right every few
// milliseconds.
#pragma once

#include <cstdint>
#include <ctime>

namespace clshim::record {

std::uint64_t system_time_ns(clockid_t clock = CLOCK_MONOTONIC);

// For one thread.
class Clock {
public:
    // Before any other use.
    static void start_calibration();

    [[gnu::always_inline]] std::uint64_t now() {
        const std::uint64_t elapsed = ticks() - base_ticks_;
        return elapsed < trusted_ticks_ ? base_ns_ + (elapsed * ns_per_tick_ >> 32) : set_right();
    }

    [[gnu::always_inline]] static std::uint64_t ticks() {
#if defined(__x86_64__)
        return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
        std::uint64_t count = 0;
        asm volatile("mrs %0, cntvct_el0" : "=r"(count));
        return count;
#else
#error "clshim supports x86-64 and AArch64"
#endif
    }

private:
    std::uint64_t set_right();

    std::uint64_t base_ticks_ = 0;
    std::uint64_t base_ns_ = 0;
    std::uint64_t ns_per_tick_ = 0; // With 32 bits of fraction.
    std::uint64_t trusted_ticks_ = 0;
};

} // namespace clshim::record
