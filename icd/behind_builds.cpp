// Devices with different builds of one program. The driver's program holds only the latest, so an
// earlier one that a device still has lives on in a program of clshim's own.
#include "core/model/lock.hpp"
#include "core/model/registry.hpp"
#include "core/model/vendor.hpp"
#include "icd/behind.hpp"

namespace clshim::icd::behind {
namespace {

struct KeptBuilds : Attachment {
    static constexpr Slot slot = device;

    explicit KeptBuilds(const Platform& of) : platform(of) {}
    ~KeptBuilds() override {
        for (const auto& [digest, kept] : by_digest)
            call_driver<api::ReleaseProgram>(platform, kept);
    }

    const Platform& platform;
    std::map<std::string, cl_program> by_digest;
};

// What clSetKernelExecInfo has told a kernel.
struct ExecInfo : Attachment {
    static constexpr Slot slot = device;

    std::map<cl_kernel_exec_info, std::string> values;
};

void keep_exec_info(const api::SetKernelExecInfo& args, Invocation& call) {
    call.proceed();
    if (!call.succeeded()) return;
    args.kernel->attach<ExecInfo>().values[args.param_name].assign(
        static_cast<const char*>(args.param_value), args.param_value_size);
}

void clone_exec_info(const api::CloneKernel& args, Invocation& call) {
    if (const auto* info = args.source_kernel->attached<ExecInfo>())
        call.created->attach<ExecInfo>().values = info->values;
    call.proceed();
}

cl_int copy_argument(const Kernel& kernel, cl_uint index, cl_kernel to) {
    const Argument& argument = kernel.arguments[index];
    if (argument.given == Argument::Given::svm_pointer) {
        return call_driver<api::SetKernelArgSVMPointer>(*kernel.platform, to, index,
                                                        from_word<void*>(argument.word));
    }
    const void* value = argument.given == Argument::Given::null ? nullptr : argument.bytes.data();
    if (const Object* object = argument.object()) value = &object->real;
    return call_driver<api::SetKernelArg>(*kernel.platform, to, index, argument.size, value);
}

cl_int copy_state(const Kernel& kernel, cl_kernel to) {
    for (cl_uint i = 0; i < kernel.arguments.size(); ++i) {
        if (const cl_int status = copy_argument(kernel, i, to)) return status;
    }
    const auto* info = kernel.attached<ExecInfo>();
    if (info == nullptr) return CL_SUCCESS;
    for (const auto& [name, bytes] : info->values) {
        if (const cl_int status = call_driver<api::SetKernelExecInfo>(*kernel.platform, to, name,
                                                                      bytes.size(), bytes.data()))
            return status;
    }
    return CL_SUCCESS;
}

// A kernel for each launch, since threads may launch one at the same time.
template <class Call>
void launch_own_build(const Call& args, Invocation& call) {
    const Program& program = *args.kernel->program();
    const Build* build = program.build_used_by(args.command_queue->device.get());
    cl_program kept = build != nullptr ? kept_build(program, *build) : nullptr;
    if (kept == nullptr) return call.proceed();
    cl_kernel real = call_driver<api::CreateKernel>(
        *call.platform, kept, args.kernel->function_name.c_str(), &call.status);
    if (real == nullptr) return;
    call.status = copy_state(*args.kernel, real);
    if (call.succeeded()) {
        const Ref<Kernel> stand_in = make_object<Kernel>(call.route, call.platform);
        stand_in->real = to_word(real);
        stand_in->name = args.kernel->name;
        stand_in->function_name = args.kernel->function_name;
        Object*& place = call.objects[call.signature.index_of("kernel")];
        Object* const original = std::exchange(place, stand_in.get());
        call.proceed();
        place = original;
        stand_in->name = {}; // With a name it would be remembered as one of the program's.
    }
    call_driver<api::ReleaseKernel>(*call.platform, real);
}

} // namespace

std::string driver_binary(const Platform& platform, cl_program program) {
    std::string binary(
        ask_driver_for<std::size_t, api::GetProgramInfo>(platform, program, CL_PROGRAM_BINARY_SIZES)
            .value_or(0),
        '\0');
    char* place = binary.data();
    const bool given = !binary.empty() && call_driver<api::GetProgramInfo>(
                                              platform, program, CL_PROGRAM_BINARIES, sizeof place,
                                              &place, nullptr) == CL_SUCCESS;
    return given ? binary : "";
}

cl_program program_from_binary(const Context& context, std::string_view binary, cl_int* status) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    const std::size_t size = binary.size();
    return call_driver<api::CreateProgramWithBinary>(*context.platform, real_handle(context), 1,
                                                     &driver().device, &size, &bytes, nullptr,
                                                     status);
}

cl_program kept_build(const Program& program, const Build& build) {
    const ModelLock lock;
    const auto* kept = program.attached<KeptBuilds>();
    if (kept == nullptr || !build.module || build.module->type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        return nullptr;
    const auto found = kept->by_digest.find(build.module->digest);
    return found != kept->by_digest.end() ? found->second : nullptr;
}

void keep_build(Program& program, const Build& build) {
    if (build.status != CL_BUILD_SUCCESS || !build.module ||
        build.module->type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE ||
        kept_build(program, build) != nullptr)
        return;
    const Platform& platform = *program.platform;
    cl_program copy = program_from_binary(*program.context,
                                          driver_binary(platform, real_handle(program)), nullptr);
    if (copy == nullptr) return;
    if (call_driver<api::BuildProgram>(platform, copy, 0, nullptr, "", nullptr, nullptr) !=
        CL_SUCCESS)
        return void(call_driver<api::ReleaseProgram>(platform, copy));
    const ModelLock lock;
    program.attach<KeptBuilds>(platform).by_digest[build.module->digest] = copy;
}

void add_kept_build_stages(Pipeline& pipeline) {
    add<keep_exec_info, clone_exec_info, launch_own_build<api::EnqueueNDRangeKernel>,
        launch_own_build<api::EnqueueTask>>(pipeline);
}

} // namespace clshim::icd::behind
