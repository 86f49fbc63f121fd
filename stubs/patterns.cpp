#include "stubs/patterns.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace clshim::stubs {
namespace {

// What is filled doubles, up to a block that stays in the first-level cache.
void repeat_by_copying(Pattern pattern, std::span<std::byte> to) {
    constexpr std::size_t largest_block = std::size_t{16} << 10;
    std::size_t block = std::min(pattern.size(), to.size());
    std::memcpy(to.data(), pattern.data(), block);
    for (std::size_t done = block; done < to.size(); done += block) {
        if (done <= largest_block) block = done;
        std::memcpy(&to[done], to.data(), std::min(block, to.size() - done));
    }
}

#ifdef __SSE2__
constexpr std::size_t stream_period = 128; // The longest pattern that OpenCL allows.
constexpr std::size_t smallest_stream = std::size_t{16} << 20;

// Ordinary stores read each line before they overwrite it, which costs half as much again once the
// target outgrows the cache.
void repeat_by_streaming(Pattern pattern, std::span<std::byte> to) {
    const std::size_t head =
        2 * stream_period - reinterpret_cast<std::uintptr_t>(to.data()) % stream_period;
    repeat_by_copying(pattern, to.first(head));
    const auto* model = reinterpret_cast<const __m128i*>(&to[head - stream_period]);
    std::size_t done = head;
    for (; done + stream_period <= to.size(); done += stream_period) {
        auto* line = reinterpret_cast<__m128i*>(&to[done]);
        for (std::size_t i = 0; i < stream_period / sizeof(__m128i); ++i)
            _mm_stream_si128(line + i, model[i]); // NOLINT(portability-simd-intrinsics)
    }
    _mm_sfence();
    std::memcpy(to.data() + done, model, to.size() - done);
}
#endif

} // namespace

bool is_all(Pattern pattern, std::byte byte) {
    return std::ranges::all_of(pattern, [byte](std::byte each) { return each == byte; });
}

void repeat(Pattern pattern, std::span<std::byte> to) {
    if (to.empty()) return;
    if (is_all(pattern, pattern[0]))
        return void(std::memset(to.data(), static_cast<int>(pattern[0]), to.size()));
#ifdef __SSE2__
    if (to.size() >= smallest_stream && stream_period % pattern.size() == 0)
        return repeat_by_streaming(pattern, to);
#endif
    repeat_by_copying(pattern, to);
}

} // namespace clshim::stubs
