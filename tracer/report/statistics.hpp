// Summaries whose size does not grow with the trace.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace clshim::report {

// Percentiles are right to within 2%, and the rest is exact.
class Durations {
public:
    void add(std::uint64_t nanoseconds) {
        const int shift = std::max(static_cast<int>(std::bit_width(nanoseconds)) - precision, 0);
        const std::size_t index = (std::size_t(shift) << (precision - 1)) + (nanoseconds >> shift);
        if (index >= counts_.size()) counts_.resize(index + 1);
        ++counts_[index];
        ++count_;
        total_ += nanoseconds;
        shortest_ = std::min(shortest_, nanoseconds);
        longest_ = std::max(longest_, nanoseconds);
    }

    std::uint64_t count() const { return count_; }
    std::uint64_t total() const { return total_; }
    std::uint64_t longest() const { return longest_; }
    std::uint64_t percentile(unsigned percent) const;

private:
    static constexpr int precision = 6; // The leading bits that tell durations apart.

    std::vector<std::uint64_t> counts_;
    std::uint64_t count_ = 0;
    std::uint64_t total_ = 0;
    std::uint64_t shortest_ = UINT64_MAX;
    std::uint64_t longest_ = 0;
};

// The run in a few hundred steps, which double in length as it goes on.
class History {
public:
    enum Activity : std::uint8_t { in_calls, in_builds, kernels, transfers, activities };

    void add(Activity activity, std::uint64_t start_ns, std::uint64_t end_ns) {
        const std::uint64_t first = start_ns >> shift_;
        if (first != end_ns >> shift_ || first >= steps_.size())
            return spread(activity, start_ns, end_ns);
        steps_[first].busy_ns[activity] += end_ns - start_ns;
    }
    void set_memory(std::uint64_t time_ns, std::uint64_t bytes);

    // Each has a value for every step up to `end_ns`. Call reach() first.
    void reach(std::uint64_t end_ns);
    std::uint64_t step_ns() const { return std::uint64_t{1} << shift_; }
    std::vector<double> percent_busy(Activity activity, std::uint64_t end_ns) const;
    std::vector<double> peak_memory(std::uint64_t end_ns) const;

private:
    struct Step {
        std::array<std::uint64_t, activities> busy_ns;
        std::uint64_t peak_bytes;
    };
    void spread(Activity activity, std::uint64_t start_ns, std::uint64_t end_ns);

    std::array<Step, 512> steps_{};
    int shift_ = 6;
    std::uint64_t memory_ = 0;
    std::uint64_t memory_since_ns_ = 0;
};

} // namespace clshim::report
