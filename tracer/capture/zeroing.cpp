// New memory starts as zeros, as on the stub device, so that bytes which nothing wrote match.
#include <sys/mman.h>

#include <cstring>

#include "tracer/capture/parts.hpp"

namespace clshim::capture {
namespace {

template <class Call>
std::size_t size_to_zero(const Call& args) {
    if constexpr (requires { args.size; }) {
        return args.size;
    } else {
        const cl_image_desc desc = image_desc_of(args);
        // A host pointer would make the pitches valid, and so hide the program's mistake.
        const bool plain = args.image_format != nullptr && desc.buffer == nullptr &&
                           desc.image_row_pitch == 0 && desc.image_slice_pitch == 0 &&
                           desc.num_mip_levels == 0;
        return plain ? ImageLayout::of(*args.image_format, desc).size() : 0;
    }
}

template <class Call>
bool imports_memory(const Call& args) {
    if constexpr (requires { args.properties; })
        return args.properties != nullptr && *args.properties != 0;
    return false;
}

// Copying at creation needs no queue, and works whatever the host may access later.
template <class Call>
void create_zeroed(const Call& args, Invocation& call) {
    const bool unset = args.host_ptr == nullptr && !imports_memory(args) &&
                       (args.flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) == 0;
    const std::size_t size = unset ? size_to_zero(args) : 0;
    void* zeros = size == 0 ? MAP_FAILED
                            : mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (zeros == MAP_FAILED) return call.proceed();

    Word& flags = call.args[call.signature.index_of("flags")];
    Word& host_ptr = call.args[call.signature.index_of("host_ptr")];
    const Stage* below = call.next;
    flags = (args.flags != 0 ? args.flags : CL_MEM_READ_WRITE) | CL_MEM_COPY_HOST_PTR;
    host_ptr = to_word(zeros);
    call.proceed();
    flags = args.flags;
    host_ptr = 0;
    munmap(zeros, size);
    if (call.succeeded()) return;
    // The program gets the driver's answer to its own call.
    call.next = below;
    call.status = CL_SUCCESS;
    call.proceed();
}

void hide_copy_flag(const api::GetMemObjectInfo& args, Invocation& /*call*/) {
    if (args.param_name != CL_MEM_FLAGS || args.param_value == nullptr ||
        (args.memobj->flags & CL_MEM_COPY_HOST_PTR) != 0)
        return;
    cl_mem_flags flags = 0;
    std::memcpy(&flags, args.param_value, sizeof flags);
    flags &= ~cl_mem_flags{CL_MEM_COPY_HOST_PTR};
    std::memcpy(args.param_value, &flags, sizeof flags);
}

void zero_svm(const api::SVMAlloc& args, Invocation& call) {
    if (call.result == 0) return;
    const Platform& platform = *call.platform;
    for (const Ref<Device>& device : args.context->devices) {
        if (device->info->number(CL_DEVICE_SVM_CAPABILITIES) == 0) continue;
        // The program's own queues may be waiting for something that it does later.
        const HeldQueue queue(
            platform, call_driver<api::CreateCommandQueue>(platform, real_handle(*args.context),
                                                           real_handle(*device), 0, nullptr));
        if (queue.get() == nullptr) continue;
        const char zero = 0;
        call_driver<api::EnqueueSVMMemFill>(platform, queue.get(), from_word<void*>(call.result),
                                            &zero, 1, args.size, 0, nullptr, nullptr);
        call_driver<api::Finish>(platform, queue.get());
        return;
    }
}

} // namespace

void add_zeroing_stages(Pipeline& pipeline) {
    for_each_memory_creation([&]<class Call>() { pipeline.add<create_zeroed<Call>>(); });
    pipeline.add_after_success<hide_copy_flag, zero_svm>();
}

} // namespace clshim::capture
