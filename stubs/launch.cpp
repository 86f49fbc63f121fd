#include "stubs/launch.hpp"

#include <algorithm>
#include <cstring>

#include "core/model/registry.hpp"
#include "stubs/handlers.hpp"
#include "stubs/scheduler.hpp"
#include "stubs/svm.hpp"

namespace clshim::stubs {
namespace {

constinit std::atomic<LaunchHandler> launch_handler = nullptr;

Launch::Value value_of(const Argument& argument, const Context& context) {
    Launch::Value value{argument};
    if (Object* object = argument.object(); object != nullptr && !object->destroyed)
        value.object = object;
    if (argument.given == Argument::Given::svm_pointer)
        value.svm = share_svm(context, argument.word);
    return value;
}

Launch snapshot(const api::EnqueueNDRangeKernel& args, Origin origin) {
    Launch launch{args.kernel.get(), args.command_queue.get(), origin, args.work_dim};
    const auto sizes = [&](const std::size_t* given, std::size_t unused) {
        Size3 all{unused, unused, unused};
        if (given != nullptr) std::copy_n(given, std::min(args.work_dim, 3U), all.begin());
        return all;
    };
    launch.global_work_offset = sizes(args.global_work_offset, 0);
    // Since OpenCL 2.1, NULL is an empty range.
    launch.global_work_size =
        sizes(args.global_work_size, args.global_work_size != nullptr ? 1 : 0);
    if (args.local_work_size != nullptr) launch.local_work_size = sizes(args.local_work_size, 1);
    launch.arguments.reserve(args.kernel->arguments.size());
    for (const Argument& argument : args.kernel->arguments)
        launch.arguments.push_back(value_of(argument, *args.kernel->context));
    return launch;
}

cl_int run_launch(const Launch& launch) {
    const LaunchHandler handler = launch_handler;
    return handler != nullptr ? handler(launch) : CL_SUCCESS;
}

class KeptLaunch : public Work {
public:
    explicit KeptLaunch(Launch launch) : launch_(std::move(launch)) {}

    cl_int run() override { return run_launch(launch_); }
    std::unique_ptr<Work> keep() override { return std::make_unique<KeptLaunch>(launch_); }

private:
    Launch launch_;
};

// It takes its snapshot only if something needs one.
class LaunchWork : public Work {
public:
    LaunchWork(const api::EnqueueNDRangeKernel& args, Origin origin)
        : args_(args), origin_(origin) {}

    cl_int run() override { return run_launch(snapshot(args_, origin_)); }
    std::unique_ptr<Work> keep() override {
        return std::make_unique<KeptLaunch>(snapshot(args_, origin_));
    }

private:
    const api::EnqueueNDRangeKernel& args_;
    Origin origin_;
};

bool arguments_have_room(const Kernel& kernel) {
    return std::ranges::all_of(kernel.arguments, [&](const Argument& argument) {
        const Launch::Value value = value_of(argument, *kernel.context);
        return value.mem() == nullptr || storage_of(*value.mem()).reserve();
    });
}

void enqueue_range(const api::EnqueueNDRangeKernel& args, Invocation& call) {
    if (Storage::any_unreserved() && !arguments_have_room(*args.kernel))
        return call.fail(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    LaunchWork work(args, call.origin());
    enqueue(call, &work, {.idle = launch_handler == nullptr});
}

void enqueue_task(const api::EnqueueTask& args, Invocation& call) {
    const std::size_t one = 1;
    enqueue_range({args.command_queue, args.kernel, 1, nullptr, &one, &one}, call);
}

class NativeWork : public Work {
public:
    explicit NativeWork(const api::EnqueueNativeKernel& args)
        : function_(args.user_func), block_((args.cb_args + sizeof(Piece) - 1) / sizeof(Piece)) {
        if (!block_.empty()) std::memcpy(block_.data(), args.args, args.cb_args);
    }

    // Puts the address of the buffer's bytes into the block. False if the device has no room.
    bool bind(Mem* buffer, std::size_t offset) {
        const void* address = buffer != nullptr ? writable_bytes(*buffer).data() : nullptr;
        std::memcpy(reinterpret_cast<char*>(block_.data()) + offset, &address, sizeof address);
        held_.emplace_back(buffer);
        return buffer == nullptr || address != nullptr;
    }
    cl_int run() override {
        function_(block_.empty() ? nullptr : block_.data());
        return CL_SUCCESS;
    }
    std::unique_ptr<Work> keep() override { return std::make_unique<NativeWork>(std::move(*this)); }

private:
    // The block may hold any OpenCL type.
    struct alignas(sizeof(cl_long16)) Piece {
        std::array<std::byte, sizeof(cl_long16)> bytes;
    };

    api::native_kernel_fn function_;
    std::vector<Piece> block_;
    std::vector<Ref<Mem>> held_;
};

void enqueue_native(const api::EnqueueNativeKernel& args, Invocation& call) {
    NativeWork work(args);
    for (cl_uint i = 0; i < args.num_mem_objects; ++i) {
        const Word offset = to_word(args.args_mem_loc[i]) - to_word(args.args);
        if (!work.bind(find<Mem>(args.mem_list[i]), offset))
            return call.fail(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    }
    enqueue(call, &work, {.calls_program = true});
}

} // namespace

Mem* Launch::Value::mem() const {
    return object && object->kind == api::Kind::mem ? static_cast<Mem*>(object.get()) : nullptr;
}

std::span<std::byte> Launch::Value::memory() const {
    if (svm) return svm->bytes().subspan(argument.word - to_word(svm->bytes().data()));
    return mem() != nullptr ? writable_bytes(*mem()) : std::span<std::byte>();
}

LaunchHandler set_launch_handler(LaunchHandler handler) { return launch_handler.exchange(handler); }

void add_launch_handlers(Handlers& handlers) {
    handlers.add<enqueue_range, enqueue_task, enqueue_native>();
}

} // namespace clshim::stubs
