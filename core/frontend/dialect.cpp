#include "core/frontend/dialect.hpp"

#include <algorithm>
#include <cstring>

#include "core/frontend/vendor_builtins.hpp"
#include "core/profile/narrow.hpp"
#include "core/profile/values.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace clshim::frontend {
namespace {

using profile::DeviceInfo;
using profile::version;
using profile::version_after;

cl_version stated_language(const DeviceInfo& device) {
    // OpenCL 1.0 has no such query.
    return std::max(version_after("OpenCL C ", device.text(CL_DEVICE_OPENCL_C_VERSION)),
                    version(1, 0));
}

bool is_cxx(const BuildOptions& options) { return options.language.starts_with("CLC++"); }

cl_version language_version(const DeviceInfo& device, const BuildOptions& options) {
    if (is_cxx(options)) return options.language == "CLC++2021" ? version(3, 0) : version(2, 0);
    if (!options.language.empty()) return version_after("CL", options.language);
    return std::min(stated_language(device), version(1, 2));
}

std::string target_triple(const DeviceInfo& device) {
    const bool narrow = device.number(CL_DEVICE_ADDRESS_BITS) == 32;
    if (const profile::Profile* profile = device.profile()) {
        if (!profile->compiler_target.empty()) return profile->compiler_target;
    } else if ((device.number(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0) {
        const CompilerVendor vendor = compiler_vendor(device);
        if (vendor == CompilerVendor::nvidia)
            return narrow ? "nvptx-nvidia-nvcl" : "nvptx64-nvidia-nvcl";
        if (vendor == CompilerVendor::amd && !narrow) return "amdgcn-amd-amdhsa";
    }
    return narrow ? "spir" : "spir64";
}

bool is_macro_name(std::string_view name) {
    return !name.empty() && (name[0] < '0' || name[0] > '9') &&
           std::ranges::all_of(name, profile::is_word_character);
}

// The device's extensions and, from OpenCL C 3.0, its features.
std::set<std::string> capability_macros(const DeviceInfo& device, cl_version language) {
    std::set<std::string> names;
    const std::string extensions = device.text(CL_DEVICE_EXTENSIONS);
    for (const std::string_view name : split(extensions)) names.emplace(name);
    if (language >= version(3, 0)) {
        for (const cl_name_version& feature : device.named_versions(CL_DEVICE_OPENCL_C_FEATURES))
            names.emplace(feature.name, strnlen(feature.name, sizeof feature.name));
        // Clang refuses to have one of a pair without the other.
        for (const std::string both : {"fp64", "3d_image_writes"}) {
            if (names.contains("cl_khr_" + both) || names.contains("__opencl_c_" + both))
                names.insert({"cl_khr_" + both, "__opencl_c_" + both});
        }
    }
    std::erase_if(names, [](const std::string& name) { return !is_macro_name(name); });
    return names;
}

void add_capabilities(Job& job, const std::set<std::string>& names) {
    std::string enabled = "-cl-ext=-all";
    for (const std::string& name : names) {
        enabled += ",+" + name;
        // Clang defines macros, and takes pragmas, only for the extensions that it knows.
        job.arguments.push_back("-D" + name);
        if (!name.starts_with("__"))
            job.prelude += fmt::format("#pragma OPENCL EXTENSION {} : begin\n", name);
    }
    job.arguments.push_back(enabled);
    job.vendor_builtins = vendor_builtins(names);
}

int macro_version(cl_version number) {
    return static_cast<int>(CL_VERSION_MAJOR(number) * 100 + CL_VERSION_MINOR(number) * 10);
}

void add_device_macros(Job& job, const DeviceInfo& device, cl_version language) {
    const auto set = [&](std::string_view name, bool defined, int value = 1) {
        job.arguments.push_back(fmt::format("-U{}", name));
        if (defined) job.arguments.push_back(fmt::format("-D{}={}", name, value));
    };
    const bool embedded = device.text(CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE";
    set("__OPENCL_VERSION__", true, macro_version(device.api_version()));
    set("__IMAGE_SUPPORT__", device.number(CL_DEVICE_IMAGE_SUPPORT) != 0);
    set("__ENDIAN_LITTLE__", device.number(CL_DEVICE_ENDIAN_LITTLE) != 0);
    set("__EMBEDDED_PROFILE__", embedded);
    set("__opencl_c_int64", !embedded || device.has_extension("cles_khr_int64"));
    set("__NV_CL_C_VERSION", compiler_vendor(device) == CompilerVendor::nvidia,
        macro_version(language));
    const cl_ulong variable_size = device.number(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE);
    if (language >= version(2, 0)) {
        job.arguments.push_back(
            fmt::format("-DCL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE={}", variable_size));
    }
    // Clang's header gives SPIR every optional feature.
    set("__SPIR__", false);
    if (language == version(3, 1)) {
        job.prelude += "#undef __OPENCL_C_VERSION__\n#define __OPENCL_C_VERSION__ 310\n"
                       "#define CL_VERSION_3_1 310\n";
    }
}

// NVIDIA's, Intel's and PoCL 3's compilers take OpenCL C 2.0 without listing it. So does a device
// that lost it to the driver behind it, since opencl.hpp asks for it without looking.
bool takes_unlisted_2_0(const DeviceInfo& device) {
    const CompilerVendor vendor = compiler_vendor(device);
    return vendor == CompilerVendor::nvidia ||
           (vendor == CompilerVendor::intel && device.api_version() >= version(3, 0)) ||
           (device.text(CL_DEVICE_OPENCL_C_VERSION).ends_with("PoCL") &&
            device.text(CL_DRIVER_VERSION).starts_with("3.")) ||
           (device.profile() != nullptr &&
            std::ranges::count(device.profile()->withheld, profile::opencl_c_2_0) > 0);
}

void check_device_can(const DeviceInfo& device, const BuildOptions& options) {
    if (!lists_language(device, options) &&
        !(options.language == "CL2.0" && takes_unlisted_2_0(device))) {
        throw Error("-cl-std={} is not supported by this device, which has {}", options.language,
                    trim(device.text(CL_DEVICE_OPENCL_C_VERSION)));
    }
    if (options.rounded_divide_sqrt &&
        (device.number(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) == 0) {
        throw Error("-cl-fp32-correctly-rounded-divide-sqrt needs a device with "
                    "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT");
    }
}

} // namespace

CompilerVendor compiler_vendor(const DeviceInfo& device) {
    constexpr std::pair<std::string_view, CompilerVendor> names[] = {
        {"nvidia", CompilerVendor::nvidia}, {"advanced micro", CompilerVendor::amd},
        {"amd", CompilerVendor::amd},       {"intel", CompilerVendor::intel},
        {"arm", CompilerVendor::arm},       {"qualcomm", CompilerVendor::qualcomm},
    };
    const std::string vendor = lowercase(device.text(CL_DEVICE_VENDOR));
    for (const auto& [name, compiler] : names)
        if (vendor.starts_with(name)) return compiler;
    return CompilerVendor::other;
}

bool lists_language(const DeviceInfo& device, const BuildOptions& options) {
    if (is_cxx(options)) return device.has_extension("cl_ext_cxx_for_opencl");
    const cl_version wanted = language_version(device, options);
    if (wanted <= stated_language(device)) return true;
    return std::ranges::any_of(device.named_versions(CL_DEVICE_OPENCL_C_ALL_VERSIONS),
                               [&](const cl_name_version& listed) {
                                   return version(CL_VERSION_MAJOR(listed.version),
                                                  CL_VERSION_MINOR(listed.version)) == wanted;
                               });
}

std::set<std::string> device_macros(const DeviceInfo& device) {
    std::set<std::string> names = capability_macros(device, version(3, 0));
    if (device.number(CL_DEVICE_IMAGE_SUPPORT) != 0) names.emplace("__IMAGE_SUPPORT__");
    if (device.text(CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE") names.emplace("__EMBEDDED_PROFILE__");
    return names;
}

Job job_for(const DeviceInfo& device, const BuildOptions& options) {
    check_device_can(device, options);
    const cl_version language = language_version(device, options);
    const cl_version known_to_clang = std::min(language, version(3, 0));
    Job job;
    const std::string triple = target_triple(device);
    job.arguments = {"-triple", triple,
                     is_cxx(options)
                         ? "-cl-std=" + options.language
                         : fmt::format("-cl-std=CL{}.{}", CL_VERSION_MAJOR(known_to_clang),
                                       CL_VERSION_MINOR(known_to_clang))};
    add_capabilities(job, capability_macros(device, language));
    add_device_macros(job, device, language);
    if (!triple.starts_with("spir")) job.arguments.emplace_back("-Dasm=__asm__");
    // Older versions give this warning for any constant condition in OpenCL C.
    job.arguments.emplace_back("-Wno-constant-logical-operand");
    // An error since Clang 15, but a warning in the compilers that drivers ship.
    if (!options.warnings_are_errors) job.arguments.emplace_back("-Wno-error=int-conversion");
    job.arguments.insert(job.arguments.end(), options.clang_flags.begin(),
                         options.clang_flags.end());
    return job;
}

bool needs_uniform_groups(const DeviceInfo& device, const BuildOptions& options) {
    if (options.uniform_groups || language_version(device, options) < version(2, 0)) return true;
    return device.api_version() >= version(3, 0) &&
           device.number(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) == 0;
}

} // namespace clshim::frontend
