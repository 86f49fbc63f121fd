// The stages that tell the hazard checks what the program does.
#include "tracer/hazards/hazards.hpp"

#include "core/model/lock.hpp"
#include "core/model/registry.hpp"
#include "core/support/layout.hpp"
#include "core/support/output.hpp"
#include "tracer/hazards/arguments.hpp"
#include "tracer/hazards/host_buffers.hpp"
#include "tracer/hazards/host_size.hpp"
#include "tracer/hazards/host_watches.hpp"
#include "tracer/hazards/storage.hpp"
#include "tracer/hazards/unwritten.hpp"
#include "tracer/hazards/waits.hpp"

namespace clshim::hazards {
namespace {

bool is_live(const Object* object) { return object != nullptr && !object->destroyed; }

// False if the command must not reach the stub device.
bool check_before_driver(Command& command, const Invocation& call) {
    if (command.kernel != nullptr) check_argument_flags(command);
    if (command.uses_released) [[unlikely]] {
        if (!check_released_arguments(command) && call.enforced()) return false;
    }
    if (command.uses_host_buffer) [[unlikely]]
        check_host_buffers(command);
    const auto check_host_side = [&](std::optional<Area>& area) {
        if (area && !check_host_area(call, *area)) area.reset();
    };
    check_host_side(command.host_source);
    check_host_side(command.host_target);
    if (!deep_checks) [[likely]]
        return true;
    check_watched_frames(call);
    find_frames(command);
    if (command.kind == Command::Kind::unmap) check_read_map(command);
    return true;
}

// Every command takes this path, so it is compiled as one function. Whatever is rare on it is
// marked noinline.
[[gnu::flatten]] void follow_command(Invocation& call) {
    if (!is_live(call.objects[0]) || !call.objects[0]->described) {
        call.proceed();
        if (call.succeeded()) lose_sight();
        return;
    }
    Command command(call);
    describe(command, call);

    if (!check_before_driver(command, call)) return call.fail(CL_INVALID_KERNEL_ARGS);
    command.blocking ? proceed_to_wait(call, command.queue, command.joins) : call.proceed();
    // A callback may have released the queue meanwhile.
    if (!call.succeeded() || command.queue->destroyed) return;
    if (command.kind == Command::Kind::map) describe_mapped(command, call);
    const ModelLock lock;
    enqueue(command, waits_of(call), call.event.get());
}

// With the checks off, the mock still has to refuse what a driver would.
void refuse_released_arguments(Invocation& call) {
    if (!call.handles_known || !call.enforced()) return call.proceed();
    Command launch(call);
    launch.kernel = static_cast<Kernel*>(call.objects[1]);
    check_released_arguments(launch) ? call.proceed() : call.fail(CL_INVALID_KERNEL_ARGS);
}

void follow_finish(const api::Finish& args, Invocation& call) {
    if (!call.handles_known) return call.proceed();
    if (deep_checks) check_watched_frames(call);
    proceed_to_wait(call, args.command_queue.get(), true);
    const ModelLock lock;
    host_saw(*args.command_queue);
}

void follow_wait(const api::WaitForEvents& /*args*/, Invocation& call) {
    if (deep_checks) check_watched_frames(call);
    proceed_to_wait(call, nullptr, false);
    if (!call.succeeded() && call.status != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) return;
    const ModelLock lock;
    for (cl_event handle : waits_of(call)) {
        if (const Event* event = find<Event>(handle)) host_saw(*event);
    }
}

void note_complete(const Event& event) {
    const ModelLock lock;
    host_saw(event);
}

void follow_status_query(const api::GetEventInfo& args, Invocation& /*call*/) {
    if (args.param_name == CL_EVENT_COMMAND_EXECUTION_STATUS && args.param_value != nullptr &&
        *static_cast<const cl_int*>(args.param_value) <= CL_COMPLETE)
        note_complete(*args.event);
}

// Only a complete command has times.
void follow_time_query(const api::GetEventProfilingInfo& args, Invocation& /*call*/) {
    note_complete(*args.event);
}

// A change of the execution mode waits for the queue.
void follow_queue_property(const api::SetCommandQueueProperty& args, Invocation& /*call*/) {
    const ModelLock lock;
    if ((args.properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
        host_saw(*args.command_queue);
}

void follow_user_event(const api::CreateUserEvent& /*args*/, Invocation& call) {
    const ModelLock lock;
    if (call.created) user_event_created(call.created_as<Event>());
}

// Before the driver sets it, since that runs commands and wakes threads.
void follow_user_status(const api::SetUserEventStatus& args, Invocation& call) {
    if (call.handles_known && args.execution_status <= CL_COMPLETE) {
        const ModelLock lock;
        user_event_set(*args.event, args.execution_status != CL_COMPLETE);
    }
    call.proceed();
}

// The host memory that a creating call reads, or keeps using.
template <class Call>
std::optional<Area> given_area(const Call& args) {
    if (args.host_ptr == nullptr ||
        (args.flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) == 0)
        return std::nullopt;
    Region region{nullptr, to_word(args.host_ptr), 0, 0};
    if constexpr (requires { args.size; }) {
        return Area::of(region, {args.size, 1, 1});
    } else {
        if (args.image_format == nullptr) return std::nullopt;
        const ImageLayout layout = ImageLayout::of(*args.image_format, image_desc_of(args));
        region.row_pitch = layout.row_pitch;
        region.slice_pitch = layout.slice_pitch;
        return Area::of(region, layout.extent_in_bytes());
    }
}

void begin_storage(Mem& mem) {
    const ModelLock lock;
    if (mem.parent_mem() != nullptr) {
        // Through an image of unknown shape, its buffer can be used unseen.
        if (!mem.described) mem.parent_mem()->root().attachments[Storage::slot].reset();
    } else if (mem.described && mem.size != 0) {
        // Properties may import memory that another API has written.
        mem.attach<Storage>(mem.size,
                            mem.properties.size() > 1 ||
                                (mem.flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0);
    }
}

template <class Call>
void follow_creation(const Call& args, Invocation& call) {
    const auto area = call.handles_known ? given_area(args) : std::nullopt;
    const bool all_there = area && check_host_area(call, *area);
    call.proceed();
    if (!call.succeeded() || !call.created) return;
    Mem& mem = call.created_as<Mem>();
    begin_storage(mem);
    if (all_there && mem.described && mem.host_ptr != nullptr && mem.parent_mem() == nullptr)
        host_buffer_created(mem, *area);
}

void follow_mem_release(const api::ReleaseMemObject& args, Invocation& call) {
    if (call.handles_known && args.memobj->references == 1) {
        const ModelLock lock;
        check_release_of_mapped(*args.memobj, call);
        check_release_of_host_buffer(*args.memobj, call);
    }
    call.proceed();
}

void follow_svm_map(const api::EnqueueSVMMap& args, Invocation& call) {
    if ((args.flags & CL_MAP_READ) != 0) check_svm_read(call, args.svm_ptr);
}

void follow_svm_copy(const api::EnqueueSVMMemcpy& args, Invocation& call) {
    check_svm_read(call, args.src_ptr);
}

void follow_svm_free(const api::SVMFree& args, Invocation& /*call*/) {
    forget_svm(*args.context, args.svm_pointer);
}

void follow_registration(Invocation& call) {
    const auto is_callback = [](const api::Param& param) {
        return param.type.meaning == api::Meaning::callback;
    };
    const auto params = call.signature.params;
    if (call.args[std::ranges::find_if(params, is_callback) - params.begin()] != 0) {
        const bool on_completion =
            call.signature.behaves_as == api::SetEventCallback::id &&
            call.as<api::SetEventCallback>().command_exec_callback_type == CL_COMPLETE;
        const ModelLock lock;
        callback_registered(on_completion ? static_cast<Event*>(call.objects[0]) : nullptr);
    }
    call.proceed();
}

// That a callback runs tells the host that commands are complete. Only an event's says which.
void follow_callback(Invocation& call) {
    if (call.signature.id == api::EventNotify::id) {
        const auto args = call.as<api::EventNotify>();
        if (args.event && args.event_command_status <= CL_COMPLETE) note_complete(*args.event);
    } else if (call.signature.id != api::ProgramNotify::id) {
        const ModelLock lock;
        host_saw_everything();
    }
    call.proceed();
    const ModelLock lock;
    callback_returned();
}

// The host can wait for these in ways that clshim does not see, such as glFinish.
void follow_outside_wait(Invocation& call) {
    call.proceed();
    const ModelLock lock;
    host_saw_everything();
}

void follow_hidden_order(Invocation& call) {
    lose_sight();
    call.proceed();
}

void follow_unified_allocation(Invocation& call) {
    unified_memory_used = true;
    call.proceed();
}

void add_to(Pipeline& pipeline, std::initializer_list<api::CallId> ids, Stage stage) {
    for (const api::CallId id : ids) pipeline.add(id, stage);
}

void start_deep_checks() {
    deep_checks = true;
    const bool connected = connect_allocator([](const Area& freed, Origin by) {
        const ModelLock lock;
        check_freed_watches(freed, by);
        note_freed_buffers(freed, by);
    });
    if (connected) return;
    say_note("--check deep cannot see this program's allocator, so heap blocks that are too small "
             "or freed too early go unreported; the other deep checks are on. To see them, start "
             "the program with clshim mock or clshim trace, preload " +
             layout::private_file("libclshim-heap.so") + ", or build it with AddressSanitizer");
}

} // namespace

void install(Pipeline& pipeline, const Settings& settings) {
    using namespace api;
    using enum CallId;
    if (settings.value(option::check) == "off")
        return add_to(pipeline, {clEnqueueNDRangeKernel, clEnqueueTask}, refuse_released_arguments);
    if (settings.value(option::check) == "deep") start_deep_checks();

    add_to(pipeline,
           {clSetEventCallback, clSetMemObjectDestructorCallback, clBuildProgram, clCompileProgram,
            clLinkProgram, clEnqueueSVMFree, clEnqueueNativeKernel},
           follow_registration);
    add_to(pipeline,
           {EventNotify::id, MemDestructor::id, ProgramNotify::id, SvmFree::id, NativeKernel::id},
           follow_callback);
    add_to(pipeline,
           {clGetPlatformIDs, clGetDeviceIDs, clCreateContext, clCreateContextFromType,
            clCreateCommandQueue, clCreateCommandQueueWithProperties, clCreateUserEvent,
            clBuildProgram},
           count_driver_threads);
    add_to(pipeline,
           {clEnqueueReleaseGLObjects, clEnqueueReleaseEGLObjectsKHR, clMemBlockingFreeINTEL,
            clEnqueueReleaseExternalMemObjectsKHR},
           follow_outside_wait);
    add_to(pipeline,
           {clEnqueueWaitSemaphoresKHR, clEnqueueSignalSemaphoresKHR, clEnqueueCommandBufferKHR},
           follow_hidden_order);
    add_to(pipeline, {clHostMemAllocINTEL, clDeviceMemAllocINTEL, clSharedMemAllocINTEL},
           follow_unified_allocation);

    pipeline.add_where(is_command, follow_command);
    pipeline.add<follow_finish, follow_wait, follow_user_status, follow_mem_release>();
    for_each_memory_creation([&]<class Call>() { pipeline.add<follow_creation<Call>>(); });
    pipeline
        .add_after_success<follow_status_query, follow_time_query, follow_queue_property,
                           follow_user_event, follow_svm_map, follow_svm_copy, follow_svm_free>();
}

} // namespace clshim::hazards
