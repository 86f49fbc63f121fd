// Holds any driver to an amount of memory: that of --memory-limit, or that of a profile's device.
#include "core/model/lock.hpp"
#include "core/model/memory_share.hpp"
#include "core/model/registry.hpp"
#include "core/model/vendor.hpp"
#include "tracer/faults/effects.hpp"
#include "tracer/faults/faults.hpp"

namespace clshim::faults {
namespace {

struct OptionLimit {
    static constexpr Attachment::Slot slot = Attachment::faults;
    static constinit inline cl_ulong bytes_left = 0;

    static bool take(MemoryShare& share, const Context& /*context*/) {
        return share.take_from(bytes_left);
    }
    static void refuse(Invocation& call) {
        fail_call(call, CL_MEM_OBJECT_ALLOCATION_FAILURE, "--memory-limit");
    }
};

struct ProfileLimit {
    static constexpr Attachment::Slot slot = Attachment::device;

    // The stub device counts for itself.
    static bool take(MemoryShare& share, const Context& context) {
        return context.route != Route::wrapped || share.take_from(context);
    }
    static void refuse(Invocation& call) { call.fail(CL_MEM_OBJECT_ALLOCATION_FAILURE); }
};

template <class Limit>
struct Allowance : Attachment, MemoryShare {
    static constexpr Slot slot = Limit::slot;
    using MemoryShare::MemoryShare;
};

template <class Limit>
auto& svm_shares() {
    static auto* const shares = new std::map<const void*, std::unique_ptr<MemoryShare>>;
    return *shares;
}

// After the call, since an image's size is known only once its arguments have proved valid.
template <class Limit>
void charge_memory_object(Invocation& call) {
    call.proceed();
    if (!call.succeeded() || !call.created || !call.created->described) return;
    auto& mem = call.created_as<Mem>();
    if (mem.parent_mem() != nullptr ||
        Limit::take(mem.attach<Allowance<Limit>>(mem.size), *mem.context))
        return;
    if (mem.route != Route::stub)
        call_driver<api::ReleaseMemObject>(*mem.platform, real_handle(mem));
    release(mem, call.origin());
    call.created = {};
    Limit::refuse(call);
}

template <class Limit>
void charge_svm(const api::SVMAlloc& args, Invocation& call) {
    if (!call.handles_known) return call.proceed();
    auto share = std::make_unique<MemoryShare>(args.size);
    if (!Limit::take(*share, *args.context)) return Limit::refuse(call);
    call.proceed();
    const ModelLock lock;
    if (call.result != 0) svm_shares<Limit>()[from_word<void*>(call.result)] = std::move(share);
}

template <class Limit>
void refund_svm(const api::SVMFree& args, Invocation& call) {
    {
        const ModelLock lock;
        svm_shares<Limit>().erase(args.svm_pointer);
    }
    call.proceed();
}

template <class Limit>
void refund_enqueued_svm(const api::EnqueueSVMFree& args, Invocation& /*call*/) {
    if (args.pfn_free_func != nullptr) return;
    const ModelLock lock;
    for (void* pointer : std::span(args.svm_pointers, args.num_svm_pointers))
        svm_shares<Limit>().erase(pointer);
}

template <class Limit>
void hold_to(Pipeline& pipeline) {
    pipeline.add_where([](const api::Signature& s) { return s.result.type.kind == api::Kind::mem; },
                       charge_memory_object<Limit>);
    pipeline.add<charge_svm<Limit>, refund_svm<Limit>>();
    pipeline.add_after_success<refund_enqueued_svm<Limit>>();
}

} // namespace

void limit_memory(Pipeline& pipeline, std::size_t limit) {
    OptionLimit::bytes_left = limit;
    hold_to<OptionLimit>(pipeline);
}

void limit_memory_to_profiles(Pipeline& pipeline) { hold_to<ProfileLimit>(pipeline); }

} // namespace clshim::faults
