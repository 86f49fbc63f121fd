#include "tracer/checks/availability.hpp"

#include <cstdio>

#include "core/model/vendor.hpp"
#include "tracer/checks/devices.hpp"
#include "tracer/checks/family.hpp"

namespace clshim::checks {

struct Feature {
    std::string_view lack;
    bool (*has)(const Device& device);
    cl_int code = CL_INVALID_OPERATION;
    bool vendors_decide = false; // No query tells for certain whether a vendor has it.
};

namespace {

constexpr Rule function_too_new{
    "function-too-new", "CL_INVALID_OPERATION", "is newer than the platform",
    "The loader exports every function, whatever the platform's version. A real driver may crash "
    "when one that it does not have is called."};
constexpr Rule feature_missing{
    "feature-missing",
    "CL_INVALID_OPERATION, CL_INVALID_CONTEXT, CL_INVALID_GL_OBJECT, CL_COMPILER_NOT_AVAILABLE, "
    "CL_LINKER_NOT_AVAILABLE",
    "needs a feature that the device lacks",
    "Images, shared virtual memory, pipes, device-side queues, intermediate languages, native "
    "kernels, the compiler and sharing with graphics are optional, even in OpenCL 3.0."};

bool has_timers(const Device& device) {
    const Platform& platform = *device.platform;
    if (platform.answers == nullptr) {
        return ask_driver_for<cl_ulong, api::GetPlatformInfo>(platform, real_handle(platform),
                                                              CL_PLATFORM_HOST_TIMER_RESOLUTION)
                   .value_or(0) != 0;
    }
    const auto answer = platform.answers->find(CL_PLATFORM_HOST_TIMER_RESOLUTION);
    return answer != platform.answers->end() &&
           answer->second.find_first_not_of('\0') != std::string::npos;
}

template <cl_device_info name>
bool answers_nonzero(const Device& device) {
    return device.info->number(name) != 0;
}

bool never_there(const Device& /*device*/) { return false; }

constexpr Feature image_support{lack_of_images, answers_nonzero<CL_DEVICE_IMAGE_SUPPORT>};
constexpr Feature svm_support{lack_of_svm, answers_nonzero<CL_DEVICE_SVM_CAPABILITIES>};
constexpr Feature pipe_support{"no pipes (CL_DEVICE_PIPE_SUPPORT)",
                               answers_nonzero<CL_DEVICE_MAX_PIPE_ARGS>};
constexpr Feature timer_support{"no timers (CL_PLATFORM_HOST_TIMER_RESOLUTION)", has_timers};
constexpr Feature il_support{
    "no intermediate language (CL_DEVICE_IL_VERSION)",
    [](const Device& device) { return !device.info->text(CL_DEVICE_IL_VERSION).empty(); }};
constexpr Feature sub_group_support{
    "no sub-groups (CL_DEVICE_MAX_NUM_SUB_GROUPS)", [](const Device& device) {
        return answers_nonzero<CL_DEVICE_MAX_NUM_SUB_GROUPS>(device) ||
               device.info->has_extension("cl_khr_subgroups") ||
               device.info->has_extension("cl_intel_subgroups");
    }};
constexpr Feature native_support{
    "no native kernels (CL_DEVICE_EXECUTION_CAPABILITIES)", [](const Device& device) {
        return any_device_has(device, CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_NATIVE_KERNEL);
    }};
constexpr Feature default_queue_support{
    "no replaceable default queue (CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES)",
    [](const Device& device) {
        return is_version_2(device) || any_device_has(device, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES,
                                                      CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT);
    }};
constexpr Feature destructor_support{
    "no program destructors, which only OpenCL 2.2 requires",
    [](const Device& device) { return device.info->api_version() == profile::version(2, 2); },
    CL_INVALID_OPERATION, true};
constexpr Feature queue_change_support{
    "no way to change a queue, which only OpenCL 1.0 requires",
    [](const Device& device) { return !is_at_least(device, 1, 1); }, CL_INVALID_OPERATION, true};
constexpr Feature gl_context_support{"no sharing with OpenGL (cl_khr_gl_sharing)", never_there,
                                     CL_INVALID_CONTEXT, true};
constexpr Feature gl_object_support{gl_context_support.lack, never_there, CL_INVALID_GL_OBJECT,
                                    true};
constexpr Feature extension_support{"not the extension of this function (CL_DEVICE_EXTENSIONS)",
                                    never_there, CL_INVALID_OPERATION, true};

const Feature* feature_of(const api::Signature& signature) {
    using namespace api;
    switch (signature.behaves_as) {
    case CreateImage::id:
    case CreateImageWithProperties::id:
    case CreateImage2D::id:
    case CreateImage3D::id:
    case CreateSampler::id:
    case CreateSamplerWithProperties::id: return &image_support;
    case CreatePipe::id: return &pipe_support;
    case GetHostTimer::id:
    case GetDeviceAndHostTimer::id: return &timer_support;
    case CreateProgramWithIL::id:
    case SetProgramSpecializationConstant::id: return &il_support;
    case GetKernelSubGroupInfo::id: return &sub_group_support;
    case EnqueueNativeKernel::id: return &native_support;
    case SetDefaultDeviceCommandQueue::id: return &default_queue_support;
    case SetProgramReleaseCallback::id: return &destructor_support;
    case SetCommandQueueProperty::id: return &queue_change_support;
    case GetGLObjectInfo::id:
    case GetGLTextureInfo::id: return &gl_object_support;
    case CreateSubDevicesEXT::id: return &extension_support;
    default: break;
    }
    if (signature.role != Role::slot) return nullptr;
    const auto mentions = [&](std::string_view part) {
        return signature.name.find(part) != std::string_view::npos;
    };
    if (mentions("SVM")) return &svm_support;
    if (mentions("EGL") || mentions("D3D") || mentions("DX9")) return &extension_support;
    return mentions("GL") ? &gl_context_support : nullptr;
}

// Each version of OpenCL added its functions at the end of the dispatch table.
cl_version version_of(const api::Signature& signature) {
    using namespace api;
    using profile::version;
    if (signature.role != Role::slot || signature.name.ends_with("KHR") ||
        signature.name.ends_with("EXT"))
        return 0;
    constexpr std::array<std::pair<CallId, cl_version>, 7> firsts{{
        {GetKernelSuggestedLocalWorkSize::id, version(3, 1)},
        {CreateBufferWithProperties::id, version(3, 0)},
        {SetProgramReleaseCallback::id, version(2, 2)},
        {CloneKernel::id, version(2, 1)},
        {CreateCommandQueueWithProperties::id, version(2, 0)},
        {CreateSubDevices::id, version(1, 2)},
        {SetEventCallback::id, version(1, 1)},
    }};
    for (const auto& [first, since] : firsts) {
        if (signature.id >= first) return since;
    }
    return 0;
}

bool check_version(Verdict& v, const Object& subject, cl_version needed) {
    if (any_device(subject, [&](const Device& each) { return each.info->api_version() >= needed; }))
        return true;
    // A platform may be newer than its devices.
    const auto answer = v.call.platform->answers->find(CL_PLATFORM_VERSION);
    cl_uint major = 0;
    cl_uint minor = 0;
    if (answer == v.call.platform->answers->end() ||
        std::sscanf(answer->second.c_str(), "OpenCL %u.%u", &major, &minor) != 2 ||
        profile::version(major, minor) >= needed)
        return true;
    return v.refuse(function_too_new, "it came with OpenCL {}.{}, and {} has OpenCL {}.{}",
                    "check CL_PLATFORM_VERSION first, and keep to the functions of {3}.{4} here",
                    CL_VERSION_MAJOR(needed), CL_VERSION_MINOR(needed), v.call.platform->label(),
                    major, minor);
}

constexpr std::array availability_rules{&function_too_new, &feature_missing};

bool check_gl_context_query(const api::GetGLContextInfoKHR& /*args*/, Verdict& v) {
    return v.decline(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
}

} // namespace

constexpr Family availability_family{
    "Versions and optional features", availability_rules,
    [](CheckTable& table) { table.add<check_gl_context_query>(); }};

Needs needs_of(const api::Signature& signature) {
    return {version_of(signature), feature_of(signature)};
}

bool check_needs(Verdict& verdict, const Needs& needs) {
    const Invocation& call = verdict.call;
    const Object* subject = call.signature.handle_params % 2 != 0 ? call.objects[0] : nullptr;
    if (subject == nullptr || !subject->described || subject->destroyed) return true;
    if (needs.version != 0 && call.enforced() && !check_version(verdict, *subject, needs.version))
        return false;

    const Feature* feature = needs.feature;
    if (feature == nullptr || (feature->vendors_decide && !call.enforced())) return true;
    if (call.signature.id == api::SetDefaultDeviceCommandQueue::id && call.objects[1] != nullptr &&
        !call.objects[1]->destroyed)
        subject = call.objects[1];
    if (any_device(*subject, feature->has)) return true;
    if (call.signature.name.starts_with("clGet")) return verdict.decline(feature->code);
    return refuse_missing_feature(verdict, *subject, feature->lack, feature->code);
}

bool refuse_missing_feature(Verdict& verdict, const Object& object, std::string_view lack,
                            cl_int code) {
    return verdict.refuse({feature_missing, code}, "{}{} has {}",
                          "ask for the feature first, and do without it or choose another device",
                          object.kind == api::Kind::device ? "" : "the device of ", object.label(),
                          lack);
}

} // namespace clshim::checks
