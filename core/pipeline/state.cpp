// What calls change in objects that already exist.
#include <algorithm>
#include <cstring>

#include "core/model/lock.hpp"
#include "core/model/registry.hpp"
#include "core/pipeline/tracking.hpp"

namespace clshim {
namespace {

Argument* argument_at(Kernel& kernel, cl_uint index, const Invocation& call) {
    if (index >= kernel.arguments.size()) return nullptr;
    Argument& argument = kernel.arguments[index];
    argument.set = call.origin();
    argument.word = 0;
    argument.name = {};
    return &argument;
}

void note_argument(const api::SetKernelArg& args, Invocation& call) {
    Argument* argument = argument_at(*args.kernel, args.arg_index, call);
    if (argument == nullptr) return;
    argument->size = args.arg_size;
    argument->given = args.arg_value != nullptr ? Argument::Given::bytes : Argument::Given::null;
    if (args.arg_value == nullptr) return argument->bytes.clear();
    if (argument->bytes.size() != args.arg_size) argument->bytes.resize(args.arg_size);
    std::memcpy(argument->bytes.data(), args.arg_value, args.arg_size);
    if (args.arg_size != sizeof(Word)) return;
    std::memcpy(&argument->word, args.arg_value, sizeof(Word));
    const frontend::KernelInfo* info = args.kernel->info;
    if (info != nullptr &&
        info->parameters[args.arg_index].takes == frontend::Parameter::Takes::value)
        return;
    if (const Object* object = find_object(argument->word)) argument->name = object->name;
}

template <class Call>
void note_pointer_argument(const Call& args, Invocation& call) {
    Argument* argument = argument_at(*args.kernel, args.arg_index, call);
    if (argument == nullptr) return;
    argument->given = Argument::Given::svm_pointer;
    argument->size = sizeof(Word);
    argument->word = to_word(args.arg_value);
    argument->bytes.clear();
}

template <class Call>
void note_mapping(const Call& args, Invocation& call) {
    const Transfer* mapped = call.transfer();
    if (!mapped) return;
    const Region& region = *mapped->source;
    const ModelLock lock;
    region.mem->mappings.add({from_word<void*>(call.result), region.start,
                              region.span(mapped->extent), args.map_flags, call.origin()});
}

void note_unmapping(const api::EnqueueUnmapMemObject& args, Invocation& /*call*/) {
    const ModelLock lock;
    args.memobj->mappings.remove(args.mapped_ptr);
}

void note_svm_allocation(const api::SVMAlloc& args, Invocation& call) {
    const ModelLock lock;
    if (call.result != 0) args.context->svm[call.result] = {args.size, args.flags, call.origin()};
}

// Before the driver frees it, or another thread might get the same address meanwhile.
void note_svm_free(const api::SVMFree& args, Invocation& call) {
    if (call.handles_known) {
        const ModelLock lock;
        args.context->svm.erase(to_word(args.svm_pointer));
    }
    call.proceed();
}

void note_enqueued_svm_free(const api::EnqueueSVMFree& args, Invocation& /*call*/) {
    // With a callback, the program frees them itself.
    if (args.pfn_free_func != nullptr) return;
    const ModelLock lock;
    for (void* pointer : std::span(args.svm_pointers, args.num_svm_pointers)) {
        args.command_queue->context->svm.erase(to_word(pointer));
    }
}

void note_queue_property(const api::SetCommandQueueProperty& args, Invocation& /*call*/) {
    auto& flags = args.command_queue->flags;
    flags = args.enable != CL_FALSE ? flags | args.properties : flags & ~args.properties;
}

// Before the driver sets it, since that wakes threads and runs callbacks that may release it.
void note_user_status(const api::SetUserEventStatus& args, Invocation& call) {
    if (call.handles_known && args.execution_status <= CL_COMPLETE) {
        const ModelLock lock;
        if (!args.event->status_set) args.event->status_set = call.origin();
    }
    call.proceed();
}

} // namespace

void track_state(Pipeline& pipeline) {
    pipeline.add_after_success<note_argument, note_pointer_argument<api::SetKernelArgSVMPointer>,
                               note_pointer_argument<api::SetKernelArgMemPointerINTEL>,
                               note_pointer_argument<api::SetKernelArgDevicePointerEXT>,
                               note_mapping<api::EnqueueMapBuffer>,
                               note_mapping<api::EnqueueMapImage>, note_unmapping,
                               note_svm_allocation, note_enqueued_svm_free, note_queue_property>();
    pipeline.add<note_svm_free, note_user_status>();
}

} // namespace clshim
