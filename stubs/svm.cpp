// Allocating and freeing shared virtual memory. Copies and fills are transfers like any other.
#include "stubs/svm.hpp"

#include "core/model/lock.hpp"
#include "stubs/contexts.hpp"
#include "stubs/handlers.hpp"
#include "stubs/scheduler.hpp"

namespace clshim::stubs {
namespace {

void allocate_svm(const api::SVMAlloc& args, Invocation& call) {
    auto storage = std::make_shared<Storage>(*args.context, args.size, nullptr, args.alignment);
    if (!storage->commit()) return call.fail(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    call.result = to_word(storage->writable_bytes().data());
    const ModelLock lock;
    state_of(*args.context).svm[call.result] = std::move(storage);
}

void forget_svm(const Context& context, const void* pointer) {
    // The last owner is out here, so that a large block is not unmapped under the lock.
    const auto storage = share_svm(context, to_word(pointer));
    const ModelLock lock;
    state_of(context).svm.erase(to_word(pointer));
}

void free_svm(const api::SVMFree& args, Invocation& /*call*/) {
    forget_svm(*args.context, args.svm_pointer);
}

class SvmFreeWork : public Work {
public:
    explicit SvmFreeWork(const api::EnqueueSVMFree& args)
        : args_(args), pointers_(args.svm_pointers, args.svm_pointers + args.num_svm_pointers) {}

    cl_int run() override {
        const Queue& queue = *args_.command_queue;
        if (args_.pfn_free_func != nullptr) {
            args_.pfn_free_func(queue.cl_handle(), args_.num_svm_pointers, pointers_.data(),
                                args_.user_data);
        } else {
            for (const void* pointer : pointers_) forget_svm(*queue.context, pointer);
        }
        return CL_SUCCESS;
    }
    std::unique_ptr<Work> keep() override {
        return std::make_unique<SvmFreeWork>(std::move(*this));
    }

private:
    api::EnqueueSVMFree args_;
    std::vector<void*> pointers_;
};

void enqueue_svm_free(const api::EnqueueSVMFree& args, Invocation& call) {
    SvmFreeWork work(args);
    enqueue(call, &work, {.calls_program = args.pfn_free_func != nullptr});
}

// Host and device see the same bytes, so mapping and migrating only take their turn.
void map_svm(const api::EnqueueSVMMap& args, Invocation& call) {
    enqueue(call, nullptr, {.blocking = args.blocking_map != CL_FALSE});
}

} // namespace

std::shared_ptr<Storage> share_svm(const Context& context, Word address) {
    const ModelLock lock;
    const auto& allocations = state_of(context).svm;
    auto after = allocations.upper_bound(address);
    if (after == allocations.begin()) return nullptr;
    const auto& [start, storage] = *--after;
    return address - start < storage->bytes().size() ? storage : nullptr;
}

void add_svm_handlers(Handlers& handlers) {
    handlers.add<allocate_svm, free_svm, enqueue_svm_free, map_svm>();
    handlers.add_for<api::EnqueueSVMUnmap, api::EnqueueSVMMigrateMem>(
        [](Invocation& call) { enqueue(call, nullptr); });
}

} // namespace clshim::stubs
