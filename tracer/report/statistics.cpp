#include "tracer/report/statistics.hpp"

#include <algorithm>
#include <utility>

namespace clshim::report {

std::uint64_t Durations::percentile(unsigned percent) const {
    const std::uint64_t rank = (count_ * percent + 99) / 100;
    if (rank == count_) return longest_;
    std::size_t index = 0;
    for (std::uint64_t seen = counts_[0]; seen < rank;) seen += counts_[++index];
    const std::size_t shift = std::max<std::size_t>(index >> (precision - 1), 1) - 1;
    const std::uint64_t least = (index - (shift << (precision - 1))) << shift;
    return std::clamp(least + (std::uint64_t{1} << shift) / 2, shortest_, longest_);
}

void History::reach(std::uint64_t end_ns) {
    for (; end_ns >> shift_ >= steps_.size(); ++shift_) {
        const auto before = std::exchange(steps_, {});
        for (std::size_t i = 0; i < before.size(); ++i) {
            Step& step = steps_[i / 2];
            for (std::size_t each = 0; each < activities; ++each)
                step.busy_ns[each] += before[i].busy_ns[each];
            step.peak_bytes = std::max(step.peak_bytes, before[i].peak_bytes);
        }
    }
}

void History::spread(Activity activity, std::uint64_t start_ns, std::uint64_t end_ns) {
    reach(end_ns);
    while (start_ns < end_ns) {
        const std::uint64_t part = std::min(end_ns - start_ns, step_ns() - start_ns % step_ns());
        steps_[start_ns >> shift_].busy_ns[activity] += part;
        start_ns += part;
    }
}

void History::set_memory(std::uint64_t time_ns, std::uint64_t bytes) {
    time_ns = std::max(time_ns, memory_since_ns_);
    reach(time_ns);
    for (std::size_t i = memory_since_ns_ >> shift_; i <= time_ns >> shift_; ++i)
        steps_[i].peak_bytes = std::max(steps_[i].peak_bytes, memory_);
    memory_ = bytes;
    memory_since_ns_ = time_ns;
}

std::vector<double> History::percent_busy(Activity activity, std::uint64_t end_ns) const {
    std::vector<double> values;
    for (std::size_t i = 0; i <= end_ns >> shift_; ++i)
        values.push_back(100 * static_cast<double>(steps_[i].busy_ns[activity]) /
                         static_cast<double>(step_ns()));
    return values;
}

std::vector<double> History::peak_memory(std::uint64_t end_ns) const {
    std::vector<double> values;
    for (std::size_t i = 0; i <= end_ns >> shift_; ++i) {
        const std::uint64_t present = i >= memory_since_ns_ >> shift_ ? memory_ : 0;
        values.push_back(static_cast<double>(std::max(steps_[i].peak_bytes, present)));
    }
    return values;
}

} // namespace clshim::report
