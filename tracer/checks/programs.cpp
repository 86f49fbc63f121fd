#include "tracer/checks/programs.hpp"

#include "core/model/lock.hpp"
#include "core/model/registry.hpp"
#include "core/model/vendor.hpp"
#include "core/pipeline/tracking.hpp"
#include "core/support/text.hpp"
#include "tracer/checks/availability.hpp"
#include "tracer/checks/devices.hpp"
#include "tracer/checks/family.hpp"
#include "tracer/checks/handles.hpp"

namespace clshim::checks {
namespace {

using From = Program::From;

constexpr Rule program_input_empty{"program-input-empty", "CL_INVALID_VALUE",
                                   "was given nothing to make a program from",
                                   "A source, a binary or an IL module is NULL or has no bytes. "
                                   "Often the file that holds it could not be read."};
constexpr Rule built_in_kernel_unknown{
    "built-in-kernel-unknown", "CL_INVALID_VALUE", "was given a kernel that is not built in",
    "CL_DEVICE_BUILT_IN_KERNELS lists a device's built-in kernels. Most devices have none."};
constexpr Rule device_not_in_program{
    "device-not-in-program", "CL_INVALID_DEVICE", "was given a device that the program is not for",
    "A program from binaries or from a link has only the devices that were listed then."};
constexpr Rule program_wrong_origin{
    "program-wrong-origin", "CL_INVALID_OPERATION, CL_INVALID_PROGRAM",
    "was given a program that was made from something else",
    "Building needs source, IL or a binary; compiling needs source or IL; specialization constants "
    "need IL."};
constexpr Rule program_has_kernels{
    "program-has-kernels", "CL_INVALID_OPERATION", "was given a program whose kernels are alive",
    "A program cannot be built again until all its kernels are released."};
constexpr Rule program_still_building{
    "program-still-building", "CL_INVALID_OPERATION", "was given a program that is being built",
    "A build that has a callback, or that another thread started, must finish first."};
constexpr Rule program_not_built{
    "program-not-built", "CL_INVALID_PROGRAM_EXECUTABLE", "needs a program that has been built",
    "Kernels exist only after clBuildProgram or clLinkProgram has succeeded for the device. A "
    "program from a binary needs clBuildProgram too."};
constexpr Rule link_input_not_compiled{"link-input-not-compiled", "CL_INVALID_OPERATION",
                                       "was given a program that is not compiled",
                                       "Each input is the result of clCompileProgram or a library, "
                                       "for the same devices as the others."};

bool refuse_empty_input(Verdict& v, std::string_view what) {
    return v.refuse(program_input_empty, "{}", "check that the file was found and read", what);
}

bool check_create_from_source(const api::CreateProgramWithSource& args, Verdict& v) {
    if (!check_list_length(v, args.strings, args.count, "strings", false)) return false;
    for (cl_uint i = 0; i < args.count; ++i) {
        if (args.strings[i] == nullptr)
            return refuse_empty_input(v, fmt::format("strings[{}] is NULL", i));
    }
    return true;
}

bool check_create_from_binary(const api::CreateProgramWithBinary& args, Verdict& v) {
    if (!v.given(args.lengths, "lengths") || !v.given(args.binaries, "binaries")) return false;
    const auto missing = [&](cl_uint i) {
        return args.lengths[i] == 0 || args.binaries[i] == nullptr;
    };
    cl_uint first = 0;
    while (first < args.num_devices && !missing(first)) ++first;
    if (first == args.num_devices) return true;
    // The verdict is the call's whole result, and this is a part of it.
    for (cl_uint i = 0; v.call.enforced() && args.binary_status != nullptr && i < args.num_devices;
         ++i)
        args.binary_status[i] = missing(i) ? CL_INVALID_VALUE : CL_SUCCESS;
    return refuse_empty_input(v, fmt::format("binaries[{}] is NULL or has no bytes", first));
}

bool check_create_from_il(const api::CreateProgramWithIL& args, Verdict& v) {
    return (args.il != nullptr && args.length != 0) ||
           refuse_empty_input(v, "il is NULL or has no bytes");
}

bool check_create_built_in(const api::CreateProgramWithBuiltInKernels& args, Verdict& v) {
    if (!v.given(args.kernel_names, "kernel_names")) return false;
    std::string text;
    for (const Ref<Device>& device : listed_devices(args.device_list, args.num_devices))
        text += device->info->text(CL_DEVICE_BUILT_IN_KERNELS) + ';';
    const auto offered = split(text, "; ");
    auto wanted = split(args.kernel_names, "; ");
    if (wanted.empty()) wanted.emplace_back();
    for (const std::string_view name : wanted) {
        if (std::ranges::count(offered, name) != 0) continue;
        return v.refuse(built_in_kernel_unknown, "\"{}\" is not among the {} that the devices have",
                        "use a name from CL_DEVICE_BUILT_IN_KERNELS{2}", printable(name),
                        offered.size(), printable(suggestion(name, offered)));
    }
    return true;
}

bool refuse_origin(Verdict& v, const Program& program, std::string_view wanted, cl_int code = 0) {
    return v.refuse(Charge(program_wrong_origin, code).on(program), "{} came from {}",
                    "pass a program that was created from {2}", program.label(),
                    program.created.call->name, wanted);
}

bool check_not_building(Verdict& v, const Program& program) {
    for (const Build& build : program.builds) {
        Origin started;
        {
            const ModelLock lock;
            started = build.built;
        }
        // Some drivers say that a program is being built from its creation on.
        if ((!started && program.route != Route::stub) ||
            build_status(program, build) != CL_BUILD_IN_PROGRESS)
            continue;
        return v.refuse(program_still_building, "the build of {} for {} has not finished",
                        "wait for it first", program.label(), build.device->label());
    }
    return true;
}

// What building and compiling have in common.
template <class Call>
bool check_translation(const Call& args, Verdict& v) {
    const Program& program = *args.program;
    if (!check_user_data(v, args.pfn_notify != nullptr, args.user_data)) return false;
    const auto listed = listed_devices(args.device_list, args.num_devices);
    for (const Ref<Device>& device : listed) {
        if (!check_program_device(v, program, *device)) return false;
    }
    if (const cl_uint kernels = program.kernels) {
        return v.refuse(
            program_has_kernels, "{} still has {} kernel{}",
            "release its kernels first, or create a second program from the same source",
            program.label(), kernels, kernels == 1 ? "" : "s");
    }
    for (const Build* build : args.program->builds_for(listed)) {
        if (program.from != From::binary &&
            build->device->info->number(CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE) {
            return refuse_missing_feature(v, *build->device,
                                          "no compiler (CL_DEVICE_COMPILER_AVAILABLE)",
                                          CL_COMPILER_NOT_AVAILABLE);
        }
    }
    return check_not_building(v, program);
}

bool check_build(const api::BuildProgram& args, Verdict& v) {
    const From from = args.program->from;
    // PoCL's built-in kernels have to be built, whatever the specification says.
    if (from == From::built_in_kernels && !v.core_only()) return true;
    if (from == From::linking || from == From::built_in_kernels)
        return refuse_origin(v, *args.program, "source, IL or a binary");
    return check_translation(args, v);
}

bool check_compile(const api::CompileProgram& args, Verdict& v) {
    if (!check_list_length(v, args.header_include_names, args.num_input_headers,
                           "header_include_names", true))
        return false;
    for (cl_uint i = 0; i < args.num_input_headers; ++i) {
        if (!v.given(args.header_include_names[i], "entry of header_include_names")) return false;
    }
    const From from = args.program->from;
    // SPIR 1.2 comes in as a binary.
    const bool compilable =
        from == From::source || from == From::il ||
        (from == From::binary && !v.core_only() && has_extension(*args.program, "cl_khr_spir"));
    return (compilable || refuse_origin(v, *args.program, "source or IL")) &&
           check_translation(args, v);
}

const Build* first_build_near(const Program& program, const Device& device) {
    const auto found = std::ranges::find_if(
        program.builds, [&](const Build& build) { return stands_for(device, *build.device); });
    return found != program.builds.end() ? &*found : nullptr;
}

// It needs the model's lock, unless the program has kernels and so cannot be built.
const Build* build_on(const Program& program, const Device& device) {
    const Build* used = program.build_used_by(&device);
    return used != nullptr ? used : first_build_near(program, device);
}

cl_program_binary_type binary_type(const Program& program, const Device& device) {
    if (first_build_near(program, device) == nullptr) return CL_PROGRAM_BINARY_TYPE_NONE;
    if (program.platform->answers == nullptr) {
        return ask_driver_for<cl_program_binary_type, api::GetProgramBuildInfo>(
                   *program.platform, real_handle(program), real_handle(device),
                   CL_PROGRAM_BINARY_TYPE)
            .value_or(CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    }
    const ModelLock lock;
    const Build* build = build_on(program, device);
    return build->module ? build->module->type : CL_PROGRAM_BINARY_TYPE_NONE;
}

bool check_link(const api::LinkProgram& args, Verdict& v) {
    if (!check_user_data(v, args.pfn_notify != nullptr, args.user_data)) return false;
    const Program* lacking = nullptr;
    bool linkable = false;
    for (const Ref<Device>& device :
         listed_devices(args.device_list, args.num_devices, args.context->devices)) {
        if (device->info->number(CL_DEVICE_LINKER_AVAILABLE) == CL_FALSE) {
            return refuse_missing_feature(v, *device, "no linker (CL_DEVICE_LINKER_AVAILABLE)",
                                          CL_LINKER_NOT_AVAILABLE);
        }
        cl_uint ready = 0;
        for (cl_program handle : std::span(args.input_programs, args.num_input_programs)) {
            const Program& input = *find<Program>(handle);
            if (!input.described || !check_not_building(v, input)) return false;
            const cl_program_binary_type type = binary_type(input, *device);
            if (type == CL_PROGRAM_BINARY_TYPE_NONE || type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE) {
                lacking = &input;
            } else {
                ++ready;
            }
        }
        // A device for which no input is compiled is skipped.
        if (ready == 0) continue;
        linkable = ready == args.num_input_programs;
        if (!linkable) break;
    }
    return linkable || lacking == nullptr ||
           v.refuse(Charge(link_input_not_compiled).on(*lacking),
                    "{} is neither a compiled object nor a library",
                    "call clCompileProgram on it, not clBuildProgram", lacking->label());
}

bool check_program_query(const api::GetProgramInfo& args, Verdict& v) {
    switch (args.param_name) {
    case CL_PROGRAM_NUM_KERNELS:
    case CL_PROGRAM_KERNEL_NAMES:
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: return check_executable(v, *args.program);
    default: return true;
    }
}

bool check_build_query(const api::GetProgramBuildInfo& args, Verdict& v) {
    return check_program_device(v, *args.program, *args.device);
}

bool check_program_callback(const api::SetProgramReleaseCallback& args, Verdict& v) {
    return v.given(args.pfn_notify, "pfn_notify");
}

bool check_specialization(const api::SetProgramSpecializationConstant& args, Verdict& v) {
    return (args.program->from == From::il ||
            refuse_origin(v, *args.program, "IL", CL_INVALID_PROGRAM)) &&
           v.given(args.spec_value, "spec_value");
}

// Over a vendor the front end's failure proves nothing, so the driver is asked.
bool may_be_executable(const Program& program, const Build& build) {
    {
        const ModelLock lock;
        if (is_executable(build)) return true;
        if (program.platform->answers != nullptr) return false;
        if (!build.built) return program.from == From::built_in_kernels;
        if (build.module && program.from != From::binary) return false;
    }
    return build_status(program, build) != CL_BUILD_ERROR;
}

bool refuse_unbuilt(Verdict& v, const Program& program, const Build* build) {
    Build last;
    if (build != nullptr) {
        const ModelLock lock;
        last = *build;
    }
    if (!last.built) {
        return v.refuse(Charge(program_not_built).on(program), "{} was never built for the device",
                        "call clBuildProgram first", program.label());
    }
    const bool compiled = last.status == CL_BUILD_SUCCESS;
    return v.refuse(Charge(program_not_built).after(&program, "was last built", last.built),
                    "{} {}", "{2}", program.label(),
                    compiled ? "is only a compiled object or a library" : "failed to build",
                    compiled ? "use the program that clLinkProgram makes of it"
                             : "check the result of the build, and read CL_PROGRAM_BUILD_LOG");
}

void add_program_checks(CheckTable& table) {
    table.add<check_create_from_source, check_create_from_binary, check_create_from_il,
              check_create_built_in, check_build, check_compile, check_link, check_program_query,
              check_build_query, check_program_callback, check_specialization>();
}

constexpr std::array program_rules{&program_input_empty,   &built_in_kernel_unknown,
                                   &device_not_in_program, &program_wrong_origin,
                                   &program_has_kernels,   &program_still_building,
                                   &program_not_built,     &link_input_not_compiled};

} // namespace

constexpr Family program_family{"Programs", program_rules, add_program_checks};

bool check_executable(Verdict& verdict, const Program& program) {
    return std::ranges::any_of(
               program.builds,
               [&](const Build& build) { return may_be_executable(program, build); }) ||
           refuse_unbuilt(verdict, program, program.builds.data());
}

bool check_built_for(Verdict& verdict, const Program& program, const Device& device) {
    const Build* build = build_on(program, device);
    const bool built =
        build != nullptr && (program.platform->answers != nullptr
                                 ? is_executable(*build)
                                 : build->built || program.from == From::built_in_kernels);
    return built || refuse_unbuilt(verdict, program, build);
}

bool check_program_device(Verdict& verdict, const Program& program, const Device& device) {
    return !program.described || first_build_near(program, device) != nullptr ||
           verdict.refuse(Charge(device_not_in_program).on(program), "{} is not a device of {}",
                          "use one of CL_PROGRAM_DEVICES", device.label(), program.label());
}

} // namespace clshim::checks
