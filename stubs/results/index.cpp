#include "stubs/results/index.hpp"

#include <algorithm>

namespace clshim::stubs::replay {
namespace {

// Trying one without a footprint takes a pass over its outputs.
constexpr std::size_t most_similar = 8;

enum class Outputs : bool { ignored, compared };

results::Digest key_of(const results::Launch& whole, const Kernel& kernel, Outputs outputs) {
    results::Launch launch = without_padding(whole, kernel);
    for (std::size_t i = 0; i < launch.operands.size(); ++i) {
        launch.operands[i].after = {};
        if (outputs == Outputs::ignored && results::is_output_only(kernel, launch, i))
            launch.operands[i].before = {};
    }
    return results::digest_of(results::encoded(launch));
}

} // namespace

results::Launch without_padding(results::Launch launch, const Kernel& kernel) {
    const auto& parameters = kernel.info->parameters;
    for (std::size_t i = 0; i < std::min(parameters.size(), launch.operands.size()); ++i) {
        std::string& value = launch.operands[i].value;
        for (const std::size_t offset : parameters[i].padding)
            if (offset < value.size()) value[offset] = 0;
    }
    return launch;
}

Index::Index(const results::Reader& capture) : capture_(capture) {
    auto steps = capture.steps();
    std::ranges::stable_sort(steps, {}, [own = results::command_digest()](const auto& step) {
        return std::pair(step.command != own, step.command.low);
    });
    for (const auto& step : steps) {
        const auto [place, is_new] = entries_.try_emplace(step.launch);
        Entry& entry = place->second;
        if (is_new)
            entry = {step.launch,
                     capture.get<results::Launch>(results::Record::launch, step.launch)};
        unkeyed_[{entry.launch.kernel, entry.launch.program}].push_back(steps_.size());
        steps_.push_back(&entry);
    }
}

void Index::index_kernel(const results::Launch& launch, const Kernel& kernel) {
    const auto steps = unkeyed_.extract({launch.kernel, launch.program});
    if (!steps) return;
    for (const std::size_t step : steps.mapped()) {
        const Entry* entry = steps_[step];
        by_inputs_[key_of(entry->launch, kernel, Outputs::compared)].unused.insert(step);
        auto& alike = by_read_inputs_[key_of(entry->launch, kernel, Outputs::ignored)];
        if (capture_.find(results::Record::footprint, entry->id)) {
            alike = {entry};
        } else if (alike.size() < most_similar && std::ranges::count(alike, entry) == 0) {
            alike.push_back(entry);
        }
    }
}

const Index::Entry* Index::take(const results::Launch& launch, const Kernel& kernel) {
    index_kernel(launch, kernel);
    const auto found = by_inputs_.find(key_of(launch, kernel, Outputs::compared));
    if (found == by_inputs_.end()) return nullptr;
    auto& [unused, used] = found->second;
    if (unused.empty()) unused.swap(used);
    const auto next = unused.lower_bound(next_step_);
    const auto step =
        used.insert(unused.extract(next != unused.end() ? next : unused.begin())).position;
    next_step_ = *step + 1;
    return steps_[*step];
}

std::vector<const Index::Entry*> Index::similar(const results::Launch& launch,
                                                const Kernel& kernel) {
    index_kernel(launch, kernel);
    const auto found = by_read_inputs_.find(key_of(launch, kernel, Outputs::ignored));
    return found != by_read_inputs_.end() ? found->second : std::vector<const Entry*>{};
}

std::vector<const Index::Entry*> Index::named(const std::string& kernel) const {
    std::vector<const Entry*> found;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
        const Entry* entry = steps_[(next_step_ + i) % steps_.size()];
        if (entry->launch.kernel == kernel) found.push_back(entry);
    }
    return found;
}

std::vector<std::string_view> Index::kernel_names() const {
    std::set<std::string_view> names;
    for (const auto& [id, entry] : entries_) names.insert(entry.launch.kernel);
    return {names.begin(), names.end()};
}

} // namespace clshim::stubs::replay
