#include "stubs/results/replay.hpp"

#include "core/model/lock.hpp"
#include "core/pipeline/answer.hpp"
#include "core/support/text.hpp"
#include "stubs/results/miss.hpp"

namespace clshim::stubs::replay {
namespace {

using results::Record;

// One miss leads to many, and explaining each takes a search of the capture.
constexpr int most_explained = 32;

struct Replay {
    Replay(const std::string& path, results::Reader::Check check, Reports to)
        : capture(results::locate_capture(path), check), index(capture), reports(to) {}

    const results::Reader capture;
    Index index; // Changes under the model's lock.
    const Reports reports;
    std::atomic<int> explained = 0;
};
constinit Replay* replay = nullptr;

std::string digest_for(const Kernel& kernel, const Device& device) {
    const ModelLock lock;
    const Build* build = kernel.program()->build_used_by(&device);
    return (build != nullptr && build->module ? build->module : kernel.module)->digest;
}

Wanted wanted_by(const Launch& launch) {
    std::vector<results::Binding> bindings;
    for (const Launch::Value& value : launch.arguments) {
        const auto svm = value.svm ? value.svm->bytes() : std::span<std::byte>();
        bindings.push_back({&value.argument, value.object.get(), to_word(svm.data()), svm.size()});
    }
    const Device& device = *launch.queue->device;
    const auto range = results::Range::of(
        launch.work_dim, launch.global_work_offset.data(), launch.global_work_size.data(),
        launch.local_work_size ? launch.local_work_size->data() : nullptr);
    Wanted wanted{launch,
                  results::describe_launch(*launch.kernel, device,
                                           digest_for(*launch.kernel, device), range, bindings),
                  std::vector<Memory>(bindings.size())};
    for (std::size_t i = 0; i < bindings.size(); ++i) {
        if (!wanted.launch.operands[i].is_memory()) continue;
        wanted.memory[i] = Memory(launch.arguments[i]);
        wanted.launch.operands[i].before = wanted.memory[i].content().digest();
    }
    return wanted;
}

// A byte that the launch changed was written. Any other may have been skipped, so it has to agree.
bool differs_only_where_changed(const Memory& now, const results::Operand& captured) {
    const results::Reader& capture = replay->capture;
    const results::Content before = capture.content(captured.before);
    const results::Content after = capture.content(captured.after);
    if (before.size != now.content().size || after.size != before.size) return false;
    for (std::size_t index = 0; index < before.chunks.size(); ++index) {
        if (now.content().chunks[index] == before.chunks[index]) continue;
        const std::string_view is = now.chunk(index);
        const std::string was = capture.unpack(before, index);
        const std::string became = capture.unpack(after, index);
        for (std::size_t i = 0; i < is.size(); ++i)
            if (is[i] != was[i] && was[i] == became[i]) return false;
    }
    return true;
}

// False, with nothing changed, if what the outputs held before might show in the results.
bool give_results(Wanted& wanted, const Index::Entry& entry) {
    const results::Reader& capture = replay->capture;
    const auto& operands = entry.launch.operands;
    std::vector<results::Digest> masks;
    if (capture.find(Record::footprint, entry.id))
        masks = capture.get<std::vector<results::Digest>>(Record::footprint, entry.id);
    masks.resize(operands.size());
    for (std::size_t i = 0; i < operands.size(); ++i) {
        if (wanted.launch.operands[i].before == operands[i].before) {
            masks[i] = {};
        } else if (!masks[i] && !differs_only_where_changed(wanted.memory[i], operands[i])) {
            return false;
        }
    }
    for (std::size_t i = 0; i < operands.size(); ++i) {
        if (!operands[i].is_memory()) continue;
        const auto mask = masks[i] ? capture.content(masks[i]) : results::Content{};
        wanted.memory[i].become(capture, capture.content(operands[i].after),
                                masks[i] ? &mask : nullptr);
    }
    return true;
}

// Why there are no results, if there are none.
std::optional<std::string> try_replay(const Launch& launch) {
    Wanted wanted = wanted_by(launch);
    if (!wanted.launch.obstacle.empty())
        return "No capture can hold it, because " + wanted.launch.obstacle;
    std::vector<const Index::Entry*> entries;
    {
        const ModelLock lock;
        const Index::Entry* same = replay->index.take(wanted.launch, *launch.kernel);
        entries = same != nullptr ? std::vector{same}
                                  : replay->index.similar(wanted.launch, *launch.kernel);
    }
    for (const Index::Entry* entry : entries)
        if (give_results(wanted, *entry)) return std::nullopt;
    if (replay->explained++ >= most_explained)
        return "It follows many other misses, which say more";
    const ModelLock lock;
    return explain_miss(wanted, replay->index, replay->capture);
}

cl_int replay_launch(const Launch& launch) {
    std::optional<std::string> miss;
    try {
        miss = try_replay(launch);
    } catch (const std::exception& error) {
        miss = error.what();
    }
    const Kernel& kernel = *launch.kernel;
    if (miss) {
        replay->reports.miss(launch.enqueued, kernel.function_name, *miss);
        return CL_OUT_OF_RESOURCES;
    }
    if (kernel.module->prints) replay->reports.prints(launch.enqueued, kernel.function_name);
    return CL_SUCCESS;
}

void answer_as_captured(const api::GetKernelWorkGroupInfo& args, Invocation& call) {
    if (call.route != Route::stub) return;
    const Device& device = results::asked_device(*args.kernel, args.device.get());
    const auto id =
        results::answer_id(*args.kernel, device, digest_for(*args.kernel, device), args.param_name);
    if (const auto answer = replay->capture.find(Record::answer, id)) give_answer(call, answer);
}

} // namespace

void install(Pipeline& pipeline, const std::string& path, bool checked, Reports reports) {
    using Check = results::Reader::Check;
    replay = new Replay(path, checked ? Check::all_but_chunks : Check::all, reports);
    pipeline.add_after_success<answer_as_captured>();
    set_launch_handler(replay_launch);
}

std::vector<profile::Profile> devices() { return replay->capture.devices(); }

} // namespace clshim::stubs::replay
