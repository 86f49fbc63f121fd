#include "tracer/record/facts.hpp"

#include "core/api/lists.hpp"
#include "core/model/registry.hpp"
#include "core/model/vendor.hpp"
#include "tracer/format/notes.hpp"
#include "tracer/record/recorder.hpp"

namespace clshim::record {
namespace {

std::string device_name(const Device& device) {
    return device.info ? device.info->text(CL_DEVICE_NAME) : device.label();
}

void note_object(const Object* object) {
    if (object == nullptr || !object->described) return;
    format::ObjectNote facts{object->name};
    std::string device;
    if (object->kind == api::Kind::kernel) {
        facts.text = static_cast<const Kernel*>(object)->function_name;
    } else if (object->kind == api::Kind::queue) {
        facts.text = device = device_name(*static_cast<const Queue*>(object)->device);
    } else {
        const auto& mem = *static_cast<const Mem*>(object);
        facts.size = mem.parent_mem() != nullptr ? 0 : mem.size;
        facts.element_size = mem.image ? mem.image->element_size : 0;
    }
    note(format::NoteKind::object, encode(facts));
}

void note_created(Invocation& call) {
    call.proceed();
    note_object(call.created.get());
}

void note_kernels(const api::CreateKernelsInProgram& args, Invocation& call) {
    if (args.kernels == nullptr) return;
    const api::Param& output = call.signature.params[call.signature.counted_param];
    for (cl_kernel kernel :
         std::span(args.kernels, written_length(call.signature, output, call.args)))
        note_object(find<Kernel>(kernel));
}

void note_build_logs(Invocation& call) {
    call.proceed();
    const Object* built = call.created ? call.created.get() : call.objects[0];
    if (!call.handles_known || built == nullptr || built->kind != api::Kind::program ||
        built->destroyed)
        return;
    const auto& program = static_cast<const Program&>(*built);
    // A driver may make a question about a build in the background wait for it.
    if (program.route != Route::stub && call.args[call.signature.index_of("pfn_notify")] != 0)
        return;
    for (const Build& build : program.builds) {
        const std::string log = build_log(program, build);
        if (log.find_first_not_of(" \n") == log.npos) continue;
        note(format::NoteKind::build_log,
             encode(format::BuildLogNote{program.name, device_name(*build.device), log}));
    }
}

} // namespace

void note_facts(Pipeline& pipeline) {
    pipeline.add_where(
        [](const api::Signature& each) {
            const api::Kind kind = each.result.type.kind;
            return kind == api::Kind::kernel || kind == api::Kind::queue ||
                   each.name.starts_with("clCreateImage") || each.id == api::CreatePipe::id;
        },
        note_created);
    pipeline.add_after_success<note_kernels>();
    for (const auto id : {api::BuildProgram::id, api::CompileProgram::id, api::LinkProgram::id})
        pipeline.add(id, note_build_logs);
}

} // namespace clshim::record
