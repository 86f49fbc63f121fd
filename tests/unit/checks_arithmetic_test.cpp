#include <random>
#include <set>

#include <gtest/gtest.h>

#include "tracer/checks/arithmetic.hpp"

namespace clshim::checks {
namespace {

// Small values, and those around the powers of two at which sums and products wrap.
std::size_t edgy_size(std::mt19937_64& random) {
    const std::size_t small = random() % 9;
    switch (random() % 4) {
    case 0: return (std::size_t{1} << random() % 64) + small - 4;
    case 1: return SIZE_MAX - small;
    default: return small;
    }
}

TEST(SizeArithmetic, RangesAgreeWithWiderIntegers) {
    std::mt19937_64 random(1);
    for (int i = 0; i < 100000; ++i) {
        const std::size_t offset = edgy_size(random);
        const std::size_t size = edgy_size(random);
        const std::size_t other = edgy_size(random);
        const std::size_t limit = edgy_size(random);
        const __uint128_t end = __uint128_t{offset} + size;
        ASSERT_EQ(range_fits(offset, size, limit), end <= limit && end < SIZE_MAX) << i;
        ASSERT_EQ(ranges_overlap(offset, size, other, limit),
                  std::max(offset, other) < std::min(end, __uint128_t{other} + limit))
            << i;
    }
}

TEST(SizeArithmetic, BlocksFitExactlyWhenTheirLastByteDoes) {
    std::mt19937_64 random(2);
    const auto size = [&] { return edgy_size(random); };
    const auto length = [&] { return std::max<std::size_t>(1, size()); };
    int fitting = 0;
    for (int i = 0; i < 100000; ++i) {
        const Size3 origin{size(), size(), size()};
        const Size3 region{length(), length(), length()};
        const std::size_t row_pitch = size();
        const std::size_t slice_pitch = size();
        const std::size_t limit = size() / 2;
        // Exact below 2^64, and far above any limit beyond.
        const auto wide = [](std::size_t value) { return static_cast<long double>(value); };
        const long double row = wide(row_pitch != 0 ? row_pitch : region[0]);
        const long double slice = slice_pitch != 0 ? wide(slice_pitch) : row * wide(region[1]);
        const long double end = wide(origin[0]) + wide(region[0]) +
                                (wide(origin[1]) + wide(region[1] - 1)) * row +
                                (wide(origin[2]) + wide(region[2] - 1)) * slice;
        ASSERT_EQ(Block::at(origin, region, row_pitch, slice_pitch).fits(limit), end <= wide(limit))
            << i;
        fitting += end <= wide(limit) ? 1 : 0;
    }
    EXPECT_GT(fitting, 100);
}

TEST(SizeArithmetic, BlocksOverlapExactlyWhenTheyShareAByte) {
    std::mt19937_64 random(3);
    const auto some_block = [&] {
        const Size3 region{1 + random() % 4, 1 + random() % 3, 1 + random() % 3};
        const std::size_t row_pitch = region[0] + random() % 6;
        return Block{random() % 40, region, row_pitch, row_pitch * (region[1] + random() % 3)};
    };
    for (int i = 0; i < 5000; ++i) {
        const std::array blocks{some_block(), some_block()};
        std::set<std::size_t> bytes;
        bool shared = false;
        for (const auto& [start, region, row_pitch, slice_pitch] : blocks) {
            for (std::size_t n = 0; n < region[0] * region[1] * region[2]; ++n) {
                const std::size_t row = n / region[0];
                shared |= !bytes
                               .insert(start + n % region[0] + row % region[1] * row_pitch +
                                       row / region[1] * slice_pitch)
                               .second;
            }
        }
        ASSERT_EQ(blocks_overlap(blocks[0], blocks[1]), shared) << i;
    }
}

} // namespace
} // namespace clshim::checks
