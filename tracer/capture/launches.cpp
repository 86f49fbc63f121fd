// Surrounds each launch with commands that read its memory. They wait for what the launch waits
// for, and the program's event is the last of them, so nothing can come between.
#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include "core/api/enums.hpp"
#include "core/model/registry.hpp"
#include "tracer/capture/footprint.hpp"
#include "tracer/capture/gates.hpp"
#include "tracer/capture/order.hpp"
#include "tracer/capture/rules.hpp"
#include "tracer/capture/turns.hpp"

namespace clshim::capture {
namespace {

using results::Binding;

// On a kernel: why none of its launches can be captured.
struct KernelObstacle : Attachment {
    static constexpr Slot slot = results;

    std::string reason;
};

// On the program's event: the launch's own, which knows the command's type and times.
struct KernelEvent : Attachment {
    static constexpr Slot slot = results;

    HeldEvent event;
};

// The ends of SVM allocations, by their starts.
using SvmRanges = std::map<Word, Word>;

bool holds_pointer(std::string_view bytes, const SvmRanges& svm) {
    if (svm.empty()) return false;
    const Word lowest = svm.begin()->first;
    const Word span = svm.rbegin()->second - lowest;
    for (std::size_t at = 0; at + sizeof(Word) <= bytes.size(); at += sizeof(Word)) {
        Word word = 0;
        std::memcpy(&word, &bytes[at], sizeof word);
        if (word - lowest <= span && word <= std::prev(svm.upper_bound(word))->second) return true;
    }
    return false;
}

// Returns its id if it is new to the capture.
std::optional<Digest> store_launch(Observed& observed) {
    static const Digest command = results::command_digest();
    std::optional<Digest> new_id;
    store([&](Batch& batch) {
        results::Launch& launch = observed.launch;
        for (std::size_t i = 0; launch.obstacle.empty() && i < launch.operands.size(); ++i) {
            if (!launch.operands[i].is_memory()) continue;
            launch.operands[i].before = batch.add_content(observed.before[i].bytes());
            launch.operands[i].after = batch.add_content(observed.after[i].bytes());
        }
        const std::string payload = results::encoded(launch);
        const Digest id = results::digest_of(payload);
        if (!batch.has(Record::launch, id)) new_id = id;
        batch.add(Record::launch, id, payload);
        batch.add(Record::step, id, results::encoded(command));
    });
    return new_id;
}

// The mock can then say why it has no results.
void store_obstacle(results::Launch launch, Origin origin) {
    report_not_captured(capture_settings(), origin, launch.kernel, launch.obstacle);
    Observed observed{std::move(launch)};
    store_launch(observed);
}

class LaunchJob : public Job {
public:
    using Job::Job;

    void read_all(std::span<const Binding> bindings, std::vector<Snapshot>& snapshots) {
        constexpr cl_mem_flags unreadable = CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY;
        snapshots.resize(bindings.size());
        for (std::size_t i = 0; i < bindings.size(); ++i) {
            const results::Operand& operand = observed.launch.operands[i];
            if (!operand.is_memory()) continue;
            const Mem* mem = bindings[i].mem();
            cl_mem real = mem != nullptr ? real_handle(*mem) : nullptr;
            snapshots[i] =
                mem != nullptr && (mem->flags & unreadable) != 0
                    ? read_copy(operand, real_handle(*mem->context), real, bindings[i].size())
                    : read(operand, real, bindings[i].svm_start, bindings[i].size());
        }
    }

    void finish() override {
        if (!launched) return;
        results::Launch& launch = observed.launch;
        if (*disturbed) {
            launch.obstacle = "a command from another or an out-of-order queue uses the same "
                              "memory, one of them writes it, and the first was still held up";
            return store_obstacle(launch, origin);
        }
        for (std::size_t i = 0; i < launch.operands.size(); ++i) {
            if (holds_pointer(launch.operands[i].value, svm) ||
                holds_pointer(observed.before[i].bytes(), svm) ||
                holds_pointer(observed.after[i].bytes(), svm)) {
                launch.obstacle =
                    fmt::format("argument {} holds pointers into SVM, which differ in each run", i);
                return store_obstacle(launch, origin);
            }
        }
        const auto new_id = store_launch(observed);
        if (new_id && rerun) find_footprint(*new_id, std::move(observed), std::move(*rerun));
    }

    Observed observed;
    Origin origin;
    SvmRanges svm;
    std::optional<Rerun> rerun;
    std::shared_ptr<const std::atomic<bool>> disturbed;
    bool launched = false;
};

struct Subject {
    results::Launch launch;
    std::vector<Binding> bindings;
    SvmRanges svm;
};

Subject subject_of(Kernel& kernel, const Queue& queue, results::Range range) {
    Subject subject;
    std::string obstacle;
    const std::string program = program_digest(*kernel.program(), *queue.device);
    {
        const ModelLock lock;
        if (const auto* noted = kernel.attached<KernelObstacle>()) obstacle = noted->reason;
        for (const Argument& argument : kernel.arguments) {
            Object* object = argument.object();
            Binding binding{&argument, object != nullptr && !object->destroyed ? object : nullptr};
            const auto* svm = argument.given == Argument::Given::svm_pointer
                                  ? kernel.context->find_svm(from_word<void*>(argument.word))
                                  : nullptr;
            if (svm != nullptr) {
                binding.svm_start = svm->first;
                binding.svm_size = svm->second.size;
                if ((svm->second.flags & CL_MEM_SVM_ATOMICS) != 0)
                    obstacle = "the host may change its SVM while it runs";
            }
            subject.bindings.push_back(binding);
        }
        // Without an SVM argument or clSetKernelExecInfo, a kernel may follow no pointer.
        if (std::ranges::any_of(subject.bindings,
                                [](const Binding& each) { return each.svm_size != 0; }))
            for (const auto& [start, allocation] : kernel.context->svm)
                subject.svm.emplace_hint(subject.svm.end(), start, start + allocation.size);
    }
    if (program.empty()) {
        obstacle = "its program was not built from source in this run; if it came from a cache of "
                   "binaries, empty that cache and capture again";
    }
    subject.launch = results::describe_launch(kernel, *queue.device, program, std::move(range),
                                              subject.bindings);
    if (!obstacle.empty()) subject.launch.obstacle = obstacle;
    return subject;
}

Roles roles_of(const Kernel& kernel, const Subject& subject) {
    Roles roles;
    for (std::size_t i = 0; i < subject.bindings.size(); ++i) {
        Mem* mem = subject.bindings[i].mem();
        if (mem == nullptr && subject.bindings[i].svm_size == 0) continue;
        const bool writes = kernel.info != nullptr
                                ? kernel.info->parameters[i].writes != frontend::Use::no
                                : mem == nullptr || (mem->flags & CL_MEM_READ_ONLY) == 0;
        const bool observed = subject.launch.obstacle.empty();
        if (!writes && !observed) continue;
        Role& role = roles[mem != nullptr ? static_cast<Object*>(&mem->root()) : kernel.context];
        if (writes) role = observed ? Role::writes : Role::writes_unobserved;
    }
    return roles;
}

void give_event(Invocation& call, cl_event launched, cl_event last) {
    auto* event = from_word<cl_event*>(call.args[call.signature.event_param]);
    if (event == nullptr) return;
    call_driver<api::RetainEvent>(*call.platform, *event = last);
    if (last != launched)
        call.event->attach<KernelEvent>().event =
            HeldEvent::retained<api::RetainEvent>(*call.platform, launched);
}

void capture_launch(Kernel& kernel, Queue& queue, results::Range range, Invocation& call) {
    auto wait_list = real_wait_list(call);
    if (!wait_list) return call.proceed();
    Subject subject = subject_of(kernel, queue, std::move(range));
    if (!subject.launch.obstacle.empty()) {
        {
            const auto turn = take_turn(queue);
            proceed_in_order(roles_of(kernel, subject), call);
        }
        if (call.succeeded()) store_obstacle(std::move(subject.launch), call.origin());
        return;
    }
    if (kernel.module && kernel.module->prints)
        report_printf(capture_settings(), call.origin(), kernel.function_name);
    make_room();

    const Platform& platform = *call.platform;
    const auto turn = take_turn(queue);
    Place place(queue, roles_of(kernel, subject), *wait_list);
    // If the driver refuses the launch, the first reads must not be left waiting in its queue.
    const bool may_stick = !call.wait_list().empty() && may_be_gated(newest_gate());
    auto job = std::make_unique<LaunchJob>(
        platform, HeldQueue::retained<api::RetainCommandQueue>(platform, real_handle(queue)),
        std::move(*wait_list));
    job->origin = call.origin();
    job->svm = std::move(subject.svm);
    job->rerun = Rerun::prepare(kernel, queue, subject.launch, subject.bindings);
    job->observed.launch = subject.launch;
    job->disturbed = place.disturbed();

    if (may_stick) job->step_aside(queue);
    job->read_all(subject.bindings, job->observed.before);
    HeldEvent event = proceed_after(job->wait_list(), call);
    if (cl_event launched = event.get()) {
        job->launched = true;
        job->step_back();
        job->follow(std::move(event));
        job->read_all(subject.bindings, job->observed.after);
        give_event(call, launched, job->last_event());
        place.fill(job->last_event());
    }
    const cl_int failure = job->failure();
    submit(std::move(job));
    if (failure == CL_SUCCESS || !call.succeeded()) return;
    subject.launch.obstacle = "reading its memory failed with " + api::status_text(failure);
    store_obstacle(std::move(subject.launch), call.origin());
}

void capture_range(const api::EnqueueNDRangeKernel& args, Invocation& call) {
    if (!call.handles_known) return call.proceed();
    capture_launch(*args.kernel, *args.command_queue,
                   results::Range::of(args.work_dim, args.global_work_offset, args.global_work_size,
                                      args.local_work_size),
                   call);
}

void capture_task(const api::EnqueueTask& args, Invocation& call) {
    const std::size_t one = 1;
    capture_range({args.command_queue, args.kernel, 1, nullptr, &one, &one}, call);
}

void note_exec_info(const api::SetKernelExecInfo& args, Invocation& /*call*/) {
    const auto* bytes = static_cast<const char*>(args.param_value);
    // An empty list, or CL_FALSE, gives the kernel nothing more to reach.
    if (std::all_of(bytes, bytes + args.param_value_size, [](char byte) { return byte == 0; }))
        return;
    const ModelLock lock;
    args.kernel->attach<KernelObstacle>().reason =
        "clSetKernelExecInfo lets it follow pointers to memory beyond its arguments";
}

void note_clone(const api::CloneKernel& args, Invocation& call) {
    const ModelLock lock;
    if (const auto* noted = args.source_kernel->attached<KernelObstacle>())
        call.created->attach<KernelObstacle>().reason = noted->reason;
}

template <class Call>
void ask_kernel_event(const Call& args, Invocation& call) {
    const auto* own = args.event->template attached<KernelEvent>();
    if (own == nullptr ||
        (Call::id == api::GetEventInfo::id && args.param_name != CL_EVENT_COMMAND_TYPE))
        return;
    call.status =
        call_driver<Call>(*call.platform, own->event.get(), args.param_name, args.param_value_size,
                          args.param_value, args.param_value_size_ret);
}

} // namespace

void add_launch_stages(Pipeline& pipeline) {
    pipeline.add<capture_range, capture_task>();
    pipeline.add_after_success<note_exec_info, note_clone, ask_kernel_event<api::GetEventInfo>,
                               ask_kernel_event<api::GetEventProfilingInfo>>();
}

} // namespace clshim::capture
