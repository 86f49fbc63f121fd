// Programs and their binaries. The object model has already run the front end for a build.
#include "stubs/programs.hpp"

#include "core/frontend/compiler.hpp"
#include "core/model/lock.hpp"
#include "core/model/registry.hpp"
#include "stubs/handlers.hpp"
#include "stubs/queries.hpp"

namespace clshim::stubs {
namespace {

void load_binaries(const api::CreateProgramWithBinary& args, Invocation& call) {
    for (cl_uint i = 0; i < args.num_devices; ++i) {
        const Device* device = find<Device>(args.device_list[i]);
        auto module = frontend::load_binary(
            *device->info, {reinterpret_cast<const char*>(args.binaries[i]), args.lengths[i]});
        if (args.binary_status != nullptr)
            args.binary_status[i] = module ? CL_SUCCESS : CL_INVALID_BINARY;
        if (!module) call.fail(CL_INVALID_BINARY);
        call.created_as<Program>().build_for(device)->module = std::move(module);
    }
}

// The callback is for a build that began, however it ended.
template <class Call, cl_int failure>
void notify_built(const Call& args, Invocation& call) {
    if (args.pfn_notify == nullptr || (!call.succeeded() && call.status != failure)) return;
    const Object& program = call.created ? *call.created : *call.subject;
    args.pfn_notify(from_word<cl_program>(program.handle), args.user_data);
}

std::string binary_of(const Build& build) {
    return build.module ? frontend::save_binary(*build.device->info, *build.module) : "";
}

Answer program_devices(const Program& program) {
    Answer answer;
    for (const Build& build : program.builds) answer.bytes += handle_of(build.device.get()).bytes;
    return answer;
}

Answer kernel_count(const Program& program) {
    const frontend::Module* module = program.executable().get();
    if (module == nullptr) return refusal(CL_INVALID_PROGRAM_EXECUTABLE);
    return value<size_t>(module->kernels.size());
}

Answer kernel_names(const Program& program) {
    const frontend::Module* module = program.executable().get();
    if (module == nullptr) return refusal(CL_INVALID_PROGRAM_EXECUTABLE);
    std::string names;
    for (const frontend::KernelInfo& kernel : module->kernels)
        names += (names.empty() ? "" : ";") + kernel.name;
    return text(names);
}

// OpenCL C has no constructors or destructors.
Answer has_global_objects(const Program& program) {
    return program.executable() ? value<cl_bool>(CL_FALSE) : refusal(CL_INVALID_PROGRAM_EXECUTABLE);
}

constexpr Row<Program> program_info[]{
    {CL_PROGRAM_REFERENCE_COUNT, [](auto& p) { return reference_count(p); }},
    {CL_PROGRAM_CONTEXT, [](auto& p) { return handle_of(p.context); }},
    {CL_PROGRAM_NUM_DEVICES, [](auto& p) { return value<cl_uint>(p.builds.size()); }},
    {CL_PROGRAM_DEVICES, program_devices},
    {CL_PROGRAM_SOURCE, [](auto& p) { return text(p.source); }},
    {CL_PROGRAM_NUM_KERNELS, kernel_count, since_1_2},
    {CL_PROGRAM_KERNEL_NAMES, kernel_names, since_1_2},
    {CL_PROGRAM_IL, [](auto&) { return Answer{}; }, since_2_1},
    {CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, has_global_objects, since_2_2},
    {CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, has_global_objects, since_2_2},
};

void get_program_info(const api::GetProgramInfo& args, Invocation& call) {
    const ModelLock lock;
    if (!asks_for_binaries(args)) return answer_from(program_info, *args.program, call);
    std::vector<std::string> binaries;
    for (const Build& build : args.program->builds) binaries.push_back(binary_of(build));
    give_binaries(args, call, binaries);
}

Answer binary_type(const Build& build) {
    return value<cl_program_binary_type>(build.module ? build.module->type
                                                      : CL_PROGRAM_BINARY_TYPE_NONE);
}

Answer global_variable_size(const Build& build) {
    return value<size_t>(build.module ? build.module->global_variable_size : 0);
}

constexpr Row<Build> build_info[]{
    {CL_PROGRAM_BUILD_STATUS, [](auto& b) { return value<cl_build_status>(b.status); }},
    {CL_PROGRAM_BUILD_OPTIONS, [](auto& b) { return text(b.options); }},
    {CL_PROGRAM_BUILD_LOG, [](auto& b) { return text(b.log); }},
    {CL_PROGRAM_BINARY_TYPE, binary_type, since_1_2},
    {CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, global_variable_size, since_2_0},
};

void get_build_info(const api::GetProgramBuildInfo& args, Invocation& call) {
    const ModelLock lock;
    const Build* build = args.program->build_for(args.device.get());
    if (build == nullptr) return call.fail(CL_INVALID_DEVICE);
    answer_from(build_info, *build, call);
}

} // namespace

void give_binaries(const api::GetProgramInfo& args, Invocation& call,
                   const std::vector<std::string>& binaries) {
    if (args.param_name == CL_PROGRAM_BINARY_SIZES) {
        Answer sizes;
        for (const std::string& binary : binaries)
            sizes.bytes += value<size_t>(binary.size()).bytes;
        return give(call, sizes);
    }
    // This answer goes through the pointers that param_value holds, and leaves them as they are.
    const std::size_t size = binaries.size() * sizeof(char*);
    if (args.param_value != nullptr && args.param_value_size < size)
        return call.fail(CL_INVALID_VALUE);
    if (args.param_value_size_ret != nullptr) *args.param_value_size_ret = size;
    for (std::size_t i = 0; args.param_value != nullptr && i < binaries.size(); ++i) {
        if (char* target = static_cast<char**>(args.param_value)[i])
            binaries[i].copy(target, std::string::npos);
    }
}

void add_program_handlers(Handlers& handlers) {
    using namespace api;
    handlers.add<load_binaries, notify_built<BuildProgram, CL_BUILD_PROGRAM_FAILURE>,
                 notify_built<CompileProgram, CL_COMPILE_PROGRAM_FAILURE>,
                 notify_built<LinkProgram, CL_LINK_PROGRAM_FAILURE>, get_program_info,
                 get_build_info>();
    handlers.accept<CreateProgramWithSource, RetainProgram, ReleaseProgram, UnloadCompiler,
                    UnloadPlatformCompiler>();
}

} // namespace clshim::stubs
