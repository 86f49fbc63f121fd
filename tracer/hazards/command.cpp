#include "tracer/hazards/command.hpp"

#include <fmt/core.h>

#include "core/api/lists.hpp"
#include "core/model/lock.hpp"
#include "core/model/registry.hpp"
#include "tracer/findings/findings.hpp"

namespace clshim::hazards {
namespace {

using Takes = frontend::Parameter::Takes;

constinit std::atomic<bool> sight_lost = false;

// An access to all of it. Null for anything but a memory object of known shape.
Access* add_access(Command& command, Object* object, Use reads, Use writes) {
    if (object == nullptr || object->kind != api::Kind::mem || !object->described ||
        object->destroyed)
        return nullptr;
    auto& mem = static_cast<Mem&>(*object);
    Mem& root = mem.root();
    const Word start = mem.root_offset();
    // Some drivers accept a sub-buffer that ends past its parent.
    if (mem.size == 0 || start > root.size || mem.size > root.size - start) return nullptr;
    if (root.host_ptr != nullptr) command.uses_host_buffer = true;
    command.accesses.push_back(
        {&mem, &root, Area::between(start, start + mem.size), reads, writes, nullptr});
    return command.accesses.end() - 1;
}

// Any memory object that the call names may be read or written.
[[gnu::noinline]] void add_unknown_accesses(Command& command, const Invocation& call) {
    for (std::size_t i = 0; i < call.signature.params.size(); ++i) {
        const api::Param& param = call.signature.params[i];
        if (param.type.kind != api::Kind::mem || call.args[i] == 0) continue;
        const Word* first = param.shape == api::Shape::scalar
                                ? &call.args[i]
                                : from_word<const Word*>(call.args[i]);
        for (const Word handle : std::span(first, length_of(param, call.args)))
            add_access(command, find_object(handle), Use::maybe, Use::maybe);
    }
}

cl_map_flags map_flags_of(const Invocation& call) {
    return call.signature.behaves_as == api::EnqueueMapImage::id
               ? call.as<api::EnqueueMapImage>().map_flags
               : call.as<api::EnqueueMapBuffer>().map_flags;
}

// False for a transfer that is empty or out of bounds.
bool add_side(Command& command, const Transfer& transfer, const Region& side, bool target) {
    const auto area = Area::of(side, transfer.extent, side.mem != nullptr ? side.mem->size : ~0ULL);
    if (!area) return false;
    if (side.mem != nullptr) {
        Access* access =
            add_access(command, side.mem, target ? Use::no : Use::yes, target ? Use::yes : Use::no);
        if (access != nullptr) access->area = area->shifted(access->area.start);
    } else if (side.start != 0) {
        (target ? command.host_target : command.host_source) = *area;
    }
    return true;
}

void describe_transfer(Command& command, const Invocation& call, const Transfer& transfer) {
    if ((transfer.source && !add_side(command, transfer, *transfer.source, false)) ||
        (transfer.target && !add_side(command, transfer, *transfer.target, true))) {
        command.accesses.clear();
        command.host_source.reset();
        return add_unknown_accesses(command, call);
    }
    command.kind = transfer.target ? Command::Kind::transfer : Command::Kind::map;
    if (transfer.target || command.accesses.size() == 0) return;
    const cl_map_flags flags = map_flags_of(call);
    // Flags of 0 promise nothing, and drivers take them for both.
    command.accesses[0].reads = (flags & CL_MAP_READ) != 0 ? Use::yes : Use::no;
    command.accesses[0].writes = flags != CL_MAP_READ ? Use::yes : Use::no;
}

// Zero leaves it as it is, since an offset of zero is no offset.
void select_by(Command& command, Word value) {
    command.selector += value * (value ^ 0x9e3779b97f4a7c15) + value;
}

void describe_launch(Command& command, Kernel& kernel) {
    if (!kernel.described) return lose_sight();
    command.kind = Command::Kind::kernel;
    command.kernel = &kernel;
    for (std::size_t i = 0; i < kernel.arguments.size(); ++i) {
        const Argument& argument = kernel.arguments[i];
        const auto* parameter = kernel.info != nullptr ? &kernel.info->parameters[i] : nullptr;
        Object* object = argument.name.code != 0 ? argument.object() : nullptr;
        if (argument.name.code != 0 && (object == nullptr || object->references == 0))
            command.uses_released = true;
        if (argument.given == Argument::Given::svm_pointer) {
            if (!is_shared_memory(*kernel.context, argument.word)) command.writes_anywhere = true;
        } else if (parameter == nullptr) {
            add_access(command, object, Use::maybe, Use::maybe);
        } else if (parameter->takes == Takes::buffer || parameter->takes == Takes::image) {
            if (Access* access = add_access(command, object, parameter->reads, parameter->writes))
                access->parameter = parameter;
        } else if (parameter->takes == Takes::value) {
            Word value = 0;
            for (const char byte : argument.bytes) value = value * 257 + byte;
            select_by(command, value);
        }
    }
}

void describe_range(Command& command, const api::EnqueueNDRangeKernel& args) {
    if (args.work_dim > 3) return;
    if (api::is_empty_range(args.global_work_size, args.work_dim)) {
        command.accesses.clear();
        command.writes_anywhere = command.uses_host_buffer = false;
    }
    for (cl_uint i = 0; args.global_work_offset != nullptr && i < args.work_dim; ++i)
        select_by(command, args.global_work_offset[i]);
}

void describe_other(Command& command, const Invocation& call) {
    add_unknown_accesses(command, call);
    command.writes_anywhere = call.signature.behaves_as != api::EnqueueSVMMap::id &&
                              call.signature.behaves_as != api::EnqueueSVMUnmap::id;
}

} // namespace

bool is_command(const api::Signature& signature) {
    return signature.name.starts_with("clEnqueue") && signature.params[0].name == "command_queue";
}

void describe(Command& command, const Invocation& call) {
    using enum api::CallId;
    command.queue = static_cast<Queue*>(call.objects[0]);
    command.blocking = call.blocks();
    command.joins = command.fences = !command.queue->out_of_order();
    switch (call.signature.behaves_as) {
    case clEnqueueNDRangeKernel:
    case clEnqueueTask:
        if (call.objects[1] != nullptr && !call.objects[1]->destroyed)
            describe_launch(command, static_cast<Kernel&>(*call.objects[1]));
        if (call.signature.behaves_as == clEnqueueNDRangeKernel)
            describe_range(command, call.as<api::EnqueueNDRangeKernel>());
        return;
    case clEnqueueBarrier:
    case clEnqueueBarrierWithWaitList:
    case clEnqueueWaitForEvents: command.fences = true; [[fallthrough]];
    case clEnqueueMarker:
    case clEnqueueMarkerWithWaitList: command.joins |= waits_of(call).empty(); return;
    case clEnqueueUnmapMemObject:
        command.kind = Command::Kind::unmap;
        command.mapped_pointer = to_word(call.as<api::EnqueueUnmapMemObject>().mapped_ptr);
        add_access(command, call.objects[1], Use::no, Use::no);
        return;
    case clEnqueueMigrateMemObjects: return;
    default: break;
    }
    const Transfer* transfer = call.transfer();
    transfer ? describe_transfer(command, call, *transfer) : describe_other(command, call);
}

[[gnu::noinline]] void describe_mapped(Command& command, const Invocation& call) {
    command.mapped_pointer = call.result;
    const Transfer* transfer = call.transfer();
    if (!transfer) return;
    Region given{nullptr, call.result, 0, 0};
    if (call.signature.behaves_as == api::EnqueueMapImage::id) {
        const auto args = call.as<api::EnqueueMapImage>();
        if (args.image_row_pitch != nullptr) given.row_pitch = *args.image_row_pitch;
        if (args.image_slice_pitch != nullptr) given.slice_pitch = *args.image_slice_pitch;
    }
    command.host_target = Area::of(given, transfer->extent);
}

std::span<const cl_event> waits_of(const Invocation& call) {
    using enum api::CallId;
    const api::CallId id = call.signature.behaves_as;
    if (id != clWaitForEvents && id != clEnqueueWaitForEvents) return call.wait_list();
    const Word* count = call.args + (id == clWaitForEvents ? 0 : 1);
    if (count[1] == 0) return {};
    return {from_word<const cl_event*>(count[1]), static_cast<cl_uint>(count[0])};
}

[[gnu::noinline]] bool is_shared_memory(const Context& context, Word address) {
    if (unified_memory_used) return true;
    const ModelLock lock;
    return context.find_svm(from_word<const void*>(address)) != nullptr;
}

[[gnu::cold, gnu::noinline]] std::string actor_text(const Command& command) {
    if (command.kernel == nullptr) return std::string(command.origin.call->name);
    return fmt::format("kernel \"{}\"", command.kernel->function_name);
}

[[gnu::cold, gnu::noinline]] std::string parameter_text(const Kernel& kernel,
                                                        const frontend::Parameter& parameter) {
    return fmt::format("argument {} ({} {})", &parameter - kernel.info->parameters.data(),
                       parameter.type_name, parameter.name);
}

bool sees_everything() { return !sight_lost && !unseen_calls_possible; }

void lose_sight() { sight_lost = true; }

[[gnu::cold, gnu::noinline]] void report_unlocked(const Command& command, Violation violation) {
    ModelLock::after_unlock([call = command.call, origin = command.origin,
                             violation = std::move(violation)] {
        call != nullptr ? findings::report(*call, violation) : findings::report(origin, violation);
    });
}

[[gnu::cold, gnu::noinline]] void report_if_sure(const Command& command, Violation violation) {
    if (sees_everything() && !command.cancelled) report_unlocked(command, std::move(violation));
}

[[gnu::cold, gnu::noinline]] void report_if_sure(Origin origin, Violation violation) {
    report_if_sure(Command(origin), std::move(violation));
}

} // namespace clshim::hazards
