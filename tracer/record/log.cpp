// The readable log. A call is encoded as for the trace and printed as clshim show would print it.
#include "core/settings/session.hpp"
#include "core/support/output.hpp"
#include "tracer/format/patterns.hpp"
#include "tracer/format/print.hpp"
#include "tracer/record/clock.hpp"
#include "tracer/record/destination.hpp"
#include "tracer/record/encode.hpp"
#include "tracer/record/recorder.hpp"

namespace clshim::record {
namespace {

const TextOutput* log_output = nullptr;

class LocalSpace final : public Space {
public:
    LocalSpace() { use_capacity(); }
    Byte* start() { return buffer_.data(); }

private:
    Byte* grow(Byte* at, std::size_t size) override {
        const auto used = static_cast<std::size_t>(at - start());
        buffer_.reserve(used + size);
        use_capacity();
        return start() + used;
    }
    void use_capacity() {
        buffer_.resize(buffer_.capacity());
        limit_ = buffer_.end();
    }

    fmt::basic_memory_buffer<Byte, 4 * slack> buffer_;
};

void log_call(const format::Call& recorded) {
    format::Line line;
    print_text(line, recorded);
    log_output->write((line << '\n').view());
}

} // namespace

void proceed_and_decode(Invocation& call, void (*use)(const format::Call&)) {
    // The inputs now: the call may free what they point to.
    LocalSpace space;
    Byte* end = put_inputs(space, space.start(), call);
    const std::uint64_t start = system_time_ns();
    call.proceed();
    format::Call recorded{.signature = &call.signature,
                          .duration_ns = system_time_ns() - start,
                          .status = call.status};
    end = put_outputs(space, space.room(end, 0), call);

    format::Cursor in(space.start(), end);
    read_inputs(in, recorded);
    read_outputs(in, recorded);
    use(recorded);
}

bool install_log(Pipeline& pipeline, const Settings& settings) {
    const std::string unless_chosen = settings.has(option::output) ? "off" : "-";
    const std::string path =
        settings.has(option::log) ? settings.value(option::log) : unless_chosen;
    if (path == "off" || launcher_writes_log(settings)) return false;
    log_output = new TextOutput(path, [&settings] { session::mark_incomplete(settings); });
    const format::CallPatterns patterns(settings.values(option::calls));
    pipeline.add_where([&](const api::Signature& each) { return patterns.choose(each.name); },
                       [](Invocation& call) { proceed_and_decode(call, log_call); });
    return true;
}

const TextOutput* readable_log() { return log_output; }

} // namespace clshim::record
