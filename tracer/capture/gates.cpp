#include "tracer/capture/gates.hpp"

#include <set>

#include "core/model/registry.hpp"
#include "tracer/capture/parts.hpp"

namespace clshim::capture {
namespace {

// On a user event, from its first wait list on.
struct Gate : Attachment {
    static constexpr Slot slot = results;

    std::uint64_t mark = 0;
    bool is_set = false;
};

// Both change under the model's lock.
constinit std::uint64_t last_mark = 0;
std::set<std::uint64_t>& closed_gates() {
    static auto* const marks = new std::set<std::uint64_t>;
    return *marks;
}

void note_awaited_gates(Invocation& call) {
    for (cl_event handle : call.wait_list()) {
        const ModelLock lock;
        Event* event = find<Event>(handle);
        if (event == nullptr || event->destroyed || event->command_type != CL_COMMAND_USER)
            continue;
        Gate& gate = event->attach<Gate>();
        if (!gate.is_set && gate.mark == 0) closed_gates().insert(gate.mark = ++last_mark);
    }
    call.proceed();
}

// Before the driver has it, since commands that it lets go may call back and enqueue more.
void open_gate(const api::SetUserEventStatus& args, Invocation& call) {
    if (call.handles_known && args.event->command_type == CL_COMMAND_USER &&
        args.execution_status <= CL_COMPLETE) {
        const ModelLock lock;
        Gate& gate = args.event->attach<Gate>();
        gate.is_set = true;
        closed_gates().erase(gate.mark);
    }
    call.proceed();
}

} // namespace

std::uint64_t newest_gate() {
    const ModelLock lock;
    return last_mark;
}

bool may_be_gated(std::uint64_t mark) {
    const ModelLock lock;
    return !closed_gates().empty() && *closed_gates().begin() <= mark;
}

void add_gate_stages(Pipeline& pipeline) {
    pipeline.add_where([](const api::Signature& s) { return s.wait_list_param != api::no_param; },
                       note_awaited_gates);
    pipeline.add<open_gate>();
}

} // namespace clshim::capture
