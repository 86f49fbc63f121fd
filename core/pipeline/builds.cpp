// Building, compiling and linking in the model. The front end runs before the driver, because a
// driver may call back, and the program create kernels, before the call returns.
#include "core/pipeline/builds.hpp"
#include "core/model/lock.hpp"
#include "core/model/registry.hpp"
#include "core/pipeline/tracking.hpp"

namespace clshim {
namespace {

using Modules = std::vector<std::shared_ptr<const frontend::Module>>;
using Translate = std::function<frontend::Outcome(const Build& build, std::string_view options)>;

// On a platform of profiles, the stages below find the outcome in call.status.
template <class Call>
void run_front_end(const Call& args, Invocation& call, Program& program,
                   const Translate& translate) {
    const std::string_view options = args.options != nullptr ? args.options : "";
    for (Build* chosen : program.builds_for(listed_devices(args.device_list, args.num_devices))) {
        Build& build = *chosen;
        {
            const ModelLock lock;
            build.status = CL_BUILD_IN_PROGRESS;
        }
        frontend::Outcome outcome = translate(build, options);
        const ModelLock lock;
        build.status = outcome.module ? CL_BUILD_SUCCESS : CL_BUILD_NONE;
        if (outcome.status != CL_SUCCESS) build.status = CL_BUILD_ERROR;
        build.options = options;
        build.log = std::move(outcome.log);
        build.built = call.origin();
        // A binary outlasts a build with bad options.
        if (outcome.module || program.from != Program::From::binary)
            build.module = std::move(outcome.module);
        if (call.enforced() && call.succeeded()) call.status = outcome.status;
    }
}

void read_build(const api::BuildProgram& args, Invocation& call) {
    // With kernels alive the driver refuses, and the old build stands.
    if (!call.handles_known || args.program->kernels > 0) return call.proceed();
    Program& program = *args.program;
    run_front_end(args, call, program, [&](const Build& build, std::string_view options) {
        if (program.from == Program::From::source)
            return frontend::build(*build.device->info, program.source, options);
        if (build.module) return frontend::build(*build.device->info, build.module, options);
        return frontend::Outcome{CL_INVALID_BINARY};
    });
    call.proceed();
}

void read_compilation(const api::CompileProgram& args, Invocation& call) {
    if (!call.handles_known || args.program->kernels > 0 ||
        args.program->from != Program::From::source)
        return call.proceed();
    const auto headers = embedded_headers(args);
    run_front_end(args, call, *args.program, [&](const Build& build, std::string_view options) {
        return frontend::compile(*build.device->info, args.program->source, options, headers);
    });
    call.proceed();
}

// Empty if one of them has none for the device.
Modules modules_for(const Device& device, std::span<const cl_program> programs) {
    const ModelLock lock;
    Modules modules;
    for (cl_program handle : programs) {
        const Program* program = find<Program>(handle);
        const Build* build = program != nullptr ? program->build_used_by(&device) : nullptr;
        if (build == nullptr || !build->module) return {};
        modules.push_back(build->module);
    }
    return modules;
}

void read_link(const api::LinkProgram& args, Invocation& call) {
    if (!call.handles_known || args.input_programs == nullptr) return call.proceed();
    if (!call.created->described) describe_created(call);
    run_front_end(
        args, call, call.created_as<Program>(), [&](const Build& build, std::string_view options) {
            const Modules inputs =
                modules_for(*build.device, {args.input_programs, args.num_input_programs});
            // The specification skips a device for which nothing was compiled.
            return inputs.empty() ? frontend::Outcome{}
                                  : frontend::link(*build.device->info, inputs, options);
        });
    call.proceed();
}

} // namespace

std::vector<frontend::Header> embedded_headers(const api::CompileProgram& args) {
    std::vector<frontend::Header> headers;
    const bool listed = args.input_headers != nullptr && args.header_include_names != nullptr;
    for (cl_uint i = 0; listed && i < args.num_input_headers; ++i) {
        const Program* header = find<Program>(args.input_headers[i]);
        if (header != nullptr && args.header_include_names[i] != nullptr)
            headers.push_back({args.header_include_names[i], header->source});
    }
    return headers;
}

void track_builds(Pipeline& pipeline) { pipeline.add<read_build, read_compilation, read_link>(); }

} // namespace clshim
