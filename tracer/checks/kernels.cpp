// Creating kernels and asking about them.
#include <cstring>

#include "core/model/lock.hpp"
#include "core/model/registry.hpp"
#include "core/model/vendor.hpp"
#include "core/support/memory_probe.hpp"
#include "core/support/text.hpp"
#include "tracer/checks/availability.hpp"
#include "tracer/checks/devices.hpp"
#include "tracer/checks/family.hpp"
#include "tracer/checks/handles.hpp"
#include "tracer/checks/programs.hpp"
#include "tracer/checks/wording.hpp"

namespace clshim::checks {
namespace {

constexpr Rule kernel_name_unknown{
    "kernel-name-unknown", "CL_INVALID_KERNEL_NAME", "was given a name that no kernel has",
    "Names are case sensitive, and only functions that are declared __kernel count."};
constexpr Rule kernel_definitions_differ{"kernel-definitions-differ",
                                         "CL_INVALID_KERNEL_DEFINITION",
                                         "found the kernel to differ between devices",
                                         "One cl_kernel serves all the devices of its program, so "
                                         "it needs the same parameters on each."};
constexpr Rule kernel_device_ambiguous{
    "kernel-device-ambiguous", "CL_INVALID_DEVICE", "was not told which device is meant",
    "The device can be NULL only if the kernel's program has just one."};
constexpr Rule kernel_info_input{
    "kernel-info-input", "CL_INVALID_VALUE", "was given a value that does not suit param_name",
    "Sub-group queries and clSetKernelExecInfo each take a value of a certain type."};

using Modules = std::vector<std::shared_ptr<const frontend::Module>>;

Modules executables_of(const Program& program) {
    const ModelLock lock;
    Modules modules;
    for (const Build& build : program.builds) {
        if (is_executable(build)) modules.push_back(build.module);
    }
    return modules;
}

// With ; between them. A vendor's own macros can add kernels, so there only the driver knows.
std::optional<std::string> kernel_names(const Program& program) {
    if (program.route != Route::stub) {
        auto names = ask_driver<api::GetProgramInfo>(*program.platform, real_handle(program),
                                                     CL_PROGRAM_KERNEL_NAMES);
        if (names) names->resize(std::strlen(names->c_str()));
        return names;
    }
    std::string names;
    const Modules modules = executables_of(program);
    for (const frontend::KernelInfo& kernel : modules.front()->kernels) names += kernel.name + ';';
    return names;
}

bool check_kernel_name(Verdict& v, const Program& program, std::string_view name) {
    const auto text = kernel_names(program);
    if (!text) return true;
    auto names = split(*text, "; ");
    if (std::ranges::count(names, name) != 0) return true;
    const std::string hint = printable(suggestion(name, names));
    constexpr std::size_t most_names = 8;
    if (names.size() > most_names) {
        names.resize(most_names);
        names.emplace_back("others");
    }
    return v.refuse(Charge(kernel_name_unknown).on(program), "kernel_name is \"{}\", and {} has {}",
                    "use the name of a __kernel function{3}", printable(name), program.label(),
                    names.empty() ? "no kernels" : printable(list_text(names, "and")), hint);
}

bool check_create_kernel(const api::CreateKernel& args, Verdict& v) {
    const Program& program = *args.program;
    if (!check_executable(v, program) || !v.given(args.kernel_name, "kernel_name")) return false;
    const frontend::KernelInfo* first = nullptr;
    bool same = true;
    const Modules modules = executables_of(program);
    for (const auto& module : modules) {
        const frontend::KernelInfo* kernel = module->find_kernel(args.kernel_name);
        if (first == nullptr) first = kernel;
        same = same && kernel != nullptr &&
               std::ranges::equal(kernel->parameters, first->parameters, {},
                                  &frontend::Parameter::type_name, &frontend::Parameter::type_name);
    }
    if (first == nullptr) return check_kernel_name(v, program, args.kernel_name);
    return same || v.refuse(kernel_definitions_differ,
                            "{} is missing or has other parameters on some devices of {}",
                            "build it alike for all, or create a program for each device",
                            printable(args.kernel_name), program.label());
}

bool check_create_kernels(const api::CreateKernelsInProgram& args, Verdict& v) {
    if (!check_executable(v, *args.program)) return false;
    const auto names = args.kernels != nullptr ? kernel_names(*args.program) : std::nullopt;
    return !names || check_room(v, "num_kernels", args.num_kernels, split(*names, "; ").size());
}

bool check_kernel_device(Verdict& v, const Kernel& kernel, const Device* device) {
    const Program& program = *kernel.program();
    if (device != nullptr) return check_program_device(v, program, *device);
    return program.builds.size() == 1 ||
           v.refuse(kernel_device_ambiguous, "device is NULL, and {} has {} devices",
                    "pass the device that will run the kernel", program.label(),
                    program.builds.size());
}

bool check_work_group_query(const api::GetKernelWorkGroupInfo& args, Verdict& v) {
    if (!check_kernel_device(v, *args.kernel, args.device.get())) return false;
    return args.param_name != CL_KERNEL_GLOBAL_WORK_SIZE ||
           args.kernel->program()->from == Program::From::built_in_kernels ||
           v.decline(CL_INVALID_VALUE);
}

// A value of `unit` bytes, or of up to `most` times that.
bool check_info_input(Verdict& v, cl_uint name, const void* value, std::size_t size,
                      std::size_t unit, std::size_t most) {
    if (value != nullptr && size != 0 && size % unit == 0 && size / unit <= most &&
        readable(value, size))
        return true;
    return v.refuse(kernel_info_input, "{} was given {}", "pass {2} of {3} bytes",
                    api::enum_text(name), value != nullptr ? fmt::format("{} bytes", size) : "NULL",
                    most == 1 ? "one value" : "an array of values", unit);
}

bool check_sub_group_query(const api::GetKernelSubGroupInfo& args, Verdict& v) {
    if (!check_kernel_device(v, *args.kernel, args.device.get())) return false;
    const bool takes_sizes = args.param_name == CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE ||
                             args.param_name == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE;
    if (!takes_sizes && args.param_name != CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT) return true;
    return check_info_input(v, args.param_name, args.input_value, args.input_value_size,
                            sizeof(std::size_t), takes_sizes ? 3 : 1);
}

bool check_exec_info(const api::SetKernelExecInfo& args, Verdict& v) {
    const Kernel& kernel = *args.kernel;
    const bool pointers = args.param_name == CL_KERNEL_EXEC_INFO_SVM_PTRS;
    if (!pointers && args.param_name != CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM) {
        return v.core_only() && v.refuse(kernel_info_input, "param_name is {}",
                                         "pass CL_KERNEL_EXEC_INFO_SVM_PTRS or "
                                         "CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM",
                                         api::enum_text(args.param_name));
    }
    if (largest(kernel, CL_DEVICE_SVM_CAPABILITIES) == 0)
        return refuse_missing_feature(v, kernel, lack_of_svm);
    if (pointers) {
        return args.param_value_size == 0 ||
               check_info_input(v, args.param_name, args.param_value, args.param_value_size,
                                sizeof(void*), SIZE_MAX);
    }
    return check_info_input(v, args.param_name, args.param_value, args.param_value_size,
                            sizeof(cl_bool), 1) &&
           (*static_cast<const cl_bool*>(args.param_value) == CL_FALSE ||
            any_device_has(kernel, CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) ||
            refuse_missing_feature(v, kernel, "no CL_DEVICE_SVM_FINE_GRAIN_SYSTEM"));
}

void add_kernel_checks(CheckTable& table) {
    table.add<check_create_kernel, check_create_kernels, check_work_group_query,
              check_sub_group_query, check_exec_info>();
}

constexpr std::array kernel_rules{&kernel_name_unknown, &kernel_definitions_differ,
                                  &kernel_device_ambiguous, &kernel_info_input};

} // namespace

constexpr Family kernel_family{"Kernels", kernel_rules, add_kernel_checks};

} // namespace clshim::checks
