#include "icd/extensions.hpp"

#include <algorithm>
#include <cstring>

#include "core/model/registry.hpp"
#include "core/model/vendor.hpp"
#include "core/pipeline/answer.hpp"
#include "core/support/text.hpp"
#include "icd/entry.hpp"
#include "icd/platforms.hpp"
#include "stubs/device.hpp"

namespace clshim::icd {
namespace {

// The last pointer that a loader gave for each function, for calls that lead to no platform.
constinit FunctionTable last_given{};

// Their functions are not in functions.txt, and would be given handles that the vendor does not
// know.
constexpr std::array<std::string_view, 16> untranslated_extensions{
    "cl_APPLE_SetMemObjectDestructor",
    "cl_amd_bus_addressable_memory",
    "cl_amd_copy_buffer_p2p",
    "cl_arm_import_memory",
    "cl_arm_shared_virtual_memory",
    "cl_ext_image_requirements_info",
    "cl_ext_migrate_memobject",
    "cl_img_generate_mipmap",
    "cl_img_use_gralloc_ptr",
    "cl_intel_accelerator",
    "cl_intel_sharing_format_query",
    "cl_intel_va_api_media_sharing",
    "cl_khr_unified_svm",
    "cl_qcom_ext_host_ptr",
    "cl_qcom_perf_hint",
    "cl_qcom_recordable_queues"};

bool has_legacy_command_buffers(const Platform& platform) {
    std::array<cl_device_id, 64> devices{};
    call_driver<api::GetDeviceIDs>(platform, real_handle(platform), CL_DEVICE_TYPE_ALL,
                                   devices.size(), devices.data(), nullptr);
    for (cl_device_id device : devices) {
        if (device == nullptr) break;
        const profile::DeviceInfo info([&](cl_device_info name) {
            return ask_driver<api::GetDeviceInfo>(platform, device, name);
        });
        for (const cl_name_version& extension :
             info.named_versions(CL_DEVICE_EXTENSIONS_WITH_VERSION)) {
            if (std::strcmp(extension.name, "cl_khr_command_buffer") == 0)
                return extension.version < CL_MAKE_VERSION(0, 9, 5);
        }
    }
    return false;
}

const api::Signature* signature_on(const Platform* platform, std::string_view name) {
    const api::Signature* found = nullptr;
    for (const api::Signature* each : api::signatures()) {
        if (each->name != name || each->role == api::Role::callback) continue;
        if (each->role != api::Role::legacy ||
            (platform != nullptr && has_legacy_command_buffers(*platform)))
            found = each;
    }
    return found;
}

void* vendor_function(const Platform& platform, const char* name) {
    if (platform.driver[index_of(api::GetExtensionFunctionAddressForPlatform::id)] == nullptr)
        return nullptr;
    return call_driver<api::GetExtensionFunctionAddressForPlatform>(platform, real_handle(platform),
                                                                    name);
}

// Our entry point for the vendor's function, or null if we know no such function.
void* stand_in(Platform* platform, const char* name, void* function) {
    const api::Signature* signature = signature_on(platform, name);
    if (signature == nullptr) return nullptr;
    const std::size_t id = index_of(signature->id);
    if (platform != nullptr && platform->driver[id] == nullptr) platform->driver[id] = function;
    if (platform == nullptr || platform->route == Route::direct) last_given[id] = function;
    return entry_points(Door::extension)[id];
}

void* own_function(Platform& platform, const char* name) {
    if (std::string_view(name) == "clIcdGetPlatformIDsKHR") return icd_function(name);
    const api::Signature* signature = api::find_signature(name);
    if (signature == nullptr ||
        (platform.answers != nullptr && !stubs::offers(platform, *signature)))
        return nullptr;
    if (platform.answers != nullptr) return entry_points(Door::extension)[index_of(signature->id)];
    void* function = vendor_function(platform, name);
    return function != nullptr ? stand_in(&platform, name, function) : nullptr;
}

void replace_direct_function(Invocation& call, const char* name) {
    call.proceed();
    if (call.result == 0) return;
    Platform* platform = call.platform;
    if (platform == nullptr) {
        for_each_object([&](Object& object) {
            if (object.kind == api::Kind::platform && object.route == Route::direct)
                platform = object.platform;
        });
    }
    // Without a platform, the loader chose one; ours only tells which revision to expect.
    if (call.platform == nullptr && platform != nullptr &&
        vendor_function(*platform, name) == nullptr)
        platform = nullptr;
    if (void* entry = stand_in(platform, name, from_word<void*>(call.result))) {
        call.result = to_word(entry);
    } else if (std::string_view(name) != "clGetICDLoaderInfoOCLICD") {
        unseen_calls_possible = true;
    }
}

void give_function_of_platform(const api::GetExtensionFunctionAddressForPlatform& args,
                               Invocation& call) {
    if (call.route == Route::direct) return replace_direct_function(call, args.func_name);
    if (args.platform && args.func_name != nullptr)
        call.result = to_word(own_function(*args.platform, args.func_name));
}

void give_function(const api::GetExtensionFunctionAddress& args, Invocation& call) {
    if (call.route == Route::direct) return replace_direct_function(call, args.func_name);
    for (Platform* platform : own_platforms()) {
        if (call.result == 0 && args.func_name != nullptr)
            call.result = to_word(own_function(*platform, args.func_name));
    }
}

bool is_untranslated(std::string_view extension) {
    return std::ranges::count(untranslated_extensions, extension) > 0;
}

std::string without_untranslated(std::string answer, bool with_versions) {
    if (with_versions) {
        for (std::size_t at = answer.size() / sizeof(cl_name_version); at-- > 0;) {
            const std::size_t start = at * sizeof(cl_name_version);
            if (is_untranslated(&answer[start + offsetof(cl_name_version, name)]))
                answer.erase(start, sizeof(cl_name_version));
        }
        return answer;
    }
    const std::string whole = answer;
    const auto names = split(whole, std::string_view(" \0", 2));
    for (auto name = names.rbegin(); name != names.rend(); ++name) {
        const auto start = static_cast<std::size_t>(name->data() - whole.data());
        if (is_untranslated(*name))
            answer.erase(start, name->size() + (answer[start + name->size()] == ' ' ? 1 : 0));
    }
    return answer;
}

template <class Call, cl_uint plain, cl_uint with_versions>
void withhold_extensions(const Call& args, Invocation& call) {
    const bool lists = args.param_name == plain || args.param_name == with_versions;
    if (call.route != Route::wrapped || !lists || call.objects[0] == nullptr) return call.proceed();
    using RealHandle =
        std::conditional_t<std::is_same_v<Call, api::GetDeviceInfo>, cl_device_id, cl_platform_id>;
    const auto answer = ask_driver<Call>(*call.platform, from_word<RealHandle>(call.subject->real),
                                         args.param_name);
    if (!answer) return call.proceed();
    give_answer(call, without_untranslated(*answer, args.param_name == with_versions));
}

} // namespace

void add_extension_stages(Pipeline& pipeline) {
    pipeline.add<give_function, give_function_of_platform,
                 withhold_extensions<api::GetPlatformInfo, CL_PLATFORM_EXTENSIONS,
                                     CL_PLATFORM_EXTENSIONS_WITH_VERSION>,
                 withhold_extensions<api::GetDeviceInfo, CL_DEVICE_EXTENSIONS,
                                     CL_DEVICE_EXTENSIONS_WITH_VERSION>>();
}

const FunctionTable* direct_extension_functions(const Invocation& call) {
    const std::size_t id = index_of(call.signature.id);
    if (call.platform != nullptr && call.platform->driver[id] != nullptr)
        return &call.platform->driver;
    return last_given[id] != nullptr ? &last_given : nullptr;
}

} // namespace clshim::icd
