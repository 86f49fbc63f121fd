// Seeded comparisons of the hazard checks' data structures with brute force.
#include <bitset>
#include <random>

#include <gtest/gtest.h>

#include "core/support/span_index.hpp"
#include "tracer/hazards/contents.hpp"
#include "tracer/hazards/timeline.hpp"

namespace clshim::hazards {
namespace {

class HazardProperty : public testing::Test {
protected:
    static constexpr std::size_t size = 512;
    using Bits = std::bitset<size>;

    Word below(Word limit) { return random() % limit; }

    std::pair<Area, Bits> random_area() {
        const Size3 extent{1 + below(8), 1 + below(4), 1 + below(3)};
        const Word row_pitch = extent[0] + below(4);
        const Region region{nullptr, below(300), row_pitch, row_pitch * extent[1] + below(3)};
        Bits bits;
        for (Word i = 0; i < extent[0] * extent[1] * extent[2]; ++i) {
            const Word row = i / extent[0];
            bits.set(region.start + i % extent[0] + row % extent[1] * row_pitch +
                     row / extent[1] * region.slice_pitch);
        }
        return {Area::of(region, extent, size).value(), bits};
    }

    std::mt19937_64 random{4}; // NOLINT(cert-msc51-cpp)
};

TEST_F(HazardProperty, AreasOverlapWhenTheyShareAByte) {
    for (int i = 0; i < 5000; ++i) {
        const auto [a, a_bits] = random_area();
        const auto [b, b_bits] = random_area();
        ASSERT_EQ(a.overlaps(b), (a_bits & b_bits).any());
        ASSERT_TRUE(!a.covers(b) || (a_bits & b_bits) == b_bits);
        ASSERT_EQ(a.row_count() * a.width, a_bits.count());
    }
}

TEST_F(HazardProperty, AnAreaNeverWraps) {
    const auto extreme = [&] { return (Word{1} << below(64)) * below(3) + below(3) - 1; };
    int accepted = 0;
    for (int i = 0; i < 50'000; ++i) {
        const Size3 extent{extreme(), below(2) + extreme() * below(2), 1 + below(2)};
        const Region region{nullptr, extreme(), extreme(), extreme()};
        const auto area = Area::of(region, extent);
        if (!area) continue;
        ++accepted;
        __extension__ using Wide = unsigned __int128;
        ASSERT_TRUE(Wide{region.start} + extent[0] + Wide{extent[1] - 1} * region.row_pitch +
                        Wide{extent[2] - 1} * region.slice_pitch ==
                    area->end);
    }
    EXPECT_GT(accepted, 1000);
}

TEST_F(HazardProperty, ContentsFollowWritesAndCopies) {
    for (int round = 0; round < 100; ++round) {
        Contents contents(size, Holds::nothing);
        Bits written;
        for (int step = 0; step < 30; ++step) {
            const auto [area, bits] = random_area();
            contents.set(area, Holds::data);
            written |= bits;

            const Word from = below(400), to = below(400), length = 1 + below(100);
            contents.copy(Area::between(to, to + length), contents,
                          Area::between(from, from + length));
            const Bits old = written;
            for (Word i = 0; i < length; ++i) written[to + i] = old[from + i];

            const auto [read, read_bits] = random_area();
            const Contents::Survey found = contents.survey(read);
            ASSERT_EQ(found.written, (read_bits & written).any());
            ASSERT_EQ(found.gaps != 0, (read_bits & ~written).any());
        }
    }
}

TEST_F(HazardProperty, FragmentedContentsNeverLoseAWrite) {
    Contents contents(20'000, Holds::nothing);
    for (Word i = 0; i < 20'000; i += 2) contents.set(Area::between(i, i + 1), Holds::data);
    for (Word i = 0; i < 20'000; i += 2)
        ASSERT_EQ(contents.survey(Area::between(i, i + 1)).gaps, 0U);
}

TEST_F(HazardProperty, ClocksNeverMissAnOrderAndAreExactWhileLanesLast) {
    for (const std::size_t commands : {lane_count, size}) {
        Timeline line;
        std::vector<Clock> clocks(commands);
        std::vector<Stamp> stamps;
        std::vector<Bits> ancestors(commands);
        for (std::size_t i = 0; i < commands; ++i) {
            for (Word waits = i == 0 ? 0 : below(3); waits > 0; --waits) {
                const Word other = below(i);
                clocks[i].merge(clocks[other]);
                (ancestors[i] |= ancestors[other]).set(other);
            }
            for (std::size_t j = 0; j < i; ++j) {
                if (!ancestors[i][j] && commands > lane_count) continue;
                ASSERT_EQ(line.precedes(stamps[j], clocks[i]), ancestors[i][j]);
            }
            stamps.push_back(line.stamp(clocks[i], 0));
            clocks[i].add(stamps[i]);
        }
    }
}

TEST_F(HazardProperty, TheSpanIndexFindsEveryOverlap) {
    const auto random_span = [&] {
        const Word start = below(100'000);
        return Area::between(start, start + 1 + below(Word{1} << below(16)));
    };
    SpanIndex<int> index;
    std::vector<Area> spans;
    for (int i = 0; i < 500; ++i) {
        index.insert(spans.emplace_back(random_span()), i);
        const Area wanted = random_span();
        ASSERT_EQ(std::ssize(index.overlapping(wanted)),
                  std::ranges::count_if(spans, [&](const Area& s) { return s.overlaps(wanted); }));
    }
}

} // namespace
} // namespace clshim::hazards
