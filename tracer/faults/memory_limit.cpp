#include "core/model/lock.hpp"
#include "core/model/registry.hpp"
#include "core/model/vendor.hpp"
#include "tracer/faults/effects.hpp"

namespace clshim::faults {
namespace {

std::size_t bytes_left = 0; // Under the model's lock.

bool take_bytes(std::size_t size) {
    const ModelLock lock;
    if (size > bytes_left) return false;
    bytes_left -= size;
    return true;
}

// It gives the bytes back when it goes.
struct Allowance : Attachment {
    static constexpr Slot slot = faults;

    explicit Allowance(std::size_t bytes) : size(bytes) {}
    Allowance(const Allowance&) = delete;
    ~Allowance() override {
        const ModelLock lock;
        bytes_left += size;
    }
    std::size_t size;
};

std::map<const void*, Allowance>& svm_allowances() {
    static auto* const allowances = new std::map<const void*, Allowance>;
    return *allowances;
}

// After the call, since an image's size is known only once its arguments have proved valid.
void charge_memory_object(Invocation& call) {
    call.proceed();
    if (!call.succeeded() || !call.created || !call.created->described) return;
    auto& mem = call.created_as<Mem>();
    if (mem.parent_mem() != nullptr) return;
    if (take_bytes(mem.size)) return void(mem.attach<Allowance>(mem.size));
    if (mem.route != Route::stub)
        call_driver<api::ReleaseMemObject>(*mem.platform, real_handle(mem));
    release(mem, call.origin());
    call.created = {};
    fail_call(call, CL_MEM_OBJECT_ALLOCATION_FAILURE, "--memory-limit");
}

void charge_svm(const api::SVMAlloc& args, Invocation& call) {
    if (!take_bytes(args.size))
        return fail_call(call, CL_MEM_OBJECT_ALLOCATION_FAILURE, "--memory-limit");
    call.proceed();
    const ModelLock lock;
    if (call.result == 0) {
        bytes_left += args.size;
    } else {
        svm_allowances().erase(from_word<void*>(call.result));
        svm_allowances().try_emplace(from_word<void*>(call.result), args.size);
    }
}

void refund_svm(const api::SVMFree& args, Invocation& call) {
    {
        const ModelLock lock;
        svm_allowances().erase(args.svm_pointer);
    }
    call.proceed();
}

void refund_enqueued_svm(const api::EnqueueSVMFree& args, Invocation& /*call*/) {
    if (args.pfn_free_func != nullptr) return;
    const ModelLock lock;
    for (void* pointer : std::span(args.svm_pointers, args.num_svm_pointers))
        svm_allowances().erase(pointer);
}

} // namespace

void limit_memory(Pipeline& pipeline, std::size_t limit) {
    bytes_left = limit;
    pipeline.add_where([](const api::Signature& s) { return s.result.type.kind == api::Kind::mem; },
                       charge_memory_object);
    pipeline.add<charge_svm, refund_svm>();
    pipeline.add_after_success<refund_enqueued_svm>();
}

} // namespace clshim::faults
