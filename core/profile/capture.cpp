#include "core/profile/capture.hpp"

#include <fmt/core.h>

#include "core/profile/built_in.hpp"
#include "core/profile/device_info.hpp"
#include "core/profile/image_formats.hpp"
#include "core/profile/offered.hpp"
#include "core/profile/values.hpp"
#include "core/support/text.hpp"
#include "generated/calls.hpp"

namespace clshim::profile {
namespace {

template <class Function, class Object>
void capture_answer(Draft& draft, const api::Query& query, Function get_info, Object object) {
    std::size_t size = query.type.size;
    if (query.array && get_info(object, query.value, 0, nullptr, &size) != CL_SUCCESS) return;
    std::string bytes(size, '\0');
    if (size > 0 && get_info(object, query.value, size, bytes.data(), nullptr) != CL_SUCCESS)
        return;
    if (query.type.meaning == api::Meaning::text) bytes = value_text(query, bytes) + '\0';
    draft.set_bytes(query.value, std::move(bytes));
}

void capture_answers(Draft& draft, const DriverCalls& driver, cl_platform_id platform,
                     cl_device_id device) {
    const auto ask = [&](const api::Query& query) {
        if (query.owner == "platform") {
            capture_answer(draft, query, driver.get_platform_info, platform);
        } else {
            capture_answer(draft, query, driver.get_device_info, device);
        }
    };
    // These decide which other queries exist; one vendor's number may be another's query.
    for (const cl_uint query : {CL_PLATFORM_VERSION, CL_DEVICE_VERSION, CL_DEVICE_EXTENSIONS})
        ask(*api::find_query(query));
    for (const api::Query& query : api::queries()) {
        // A profile is for sharing, and these tell one machine from another.
        const bool identifies =
            query.value >= CL_DEVICE_UUID_KHR && query.value <= CL_DEVICE_NODE_MASK_KHR;
        if (!identifies && is_offered(draft, query)) ask(query);
    }
}

void capture_formats(Draft& draft, const DriverCalls& driver, cl_context context) {
    if (draft.number(CL_DEVICE_IMAGE_SUPPORT) == 0) return;
    draft.profile.image_formats = no_image_formats();
    for (auto& [type, access, formats] : draft.profile.image_formats) {
        if (access == CL_MEM_KERNEL_READ_AND_WRITE && draft.api_version() < version(2, 0)) continue;
        const auto ask = driver.get_supported_image_formats;
        cl_uint count = 0;
        if (ask(context, access, type, 0, nullptr, &count) != CL_SUCCESS || count == 0) continue;
        formats.resize(count);
        if (ask(context, access, type, count, formats.data(), nullptr) != CL_SUCCESS)
            formats.clear();
        std::erase_if(formats, std::not_fn(is_core_format));
    }
}

void capture_kernel_limits(Profile& profile, const DriverCalls& driver, cl_context context,
                           cl_device_id device) {
    const char* source = "kernel void probe(global int* out) { out[get_global_id(0)] = 0; }";
    cl_program program = driver.create_program_with_source(context, 1, &source, nullptr, nullptr);
    if (program == nullptr) return;
    const bool built =
        driver.build_program(program, 1, &device, "", nullptr, nullptr) == CL_SUCCESS;
    if (cl_kernel kernel = built ? driver.create_kernel(program, "probe", nullptr) : nullptr) {
        const auto ask = [&](cl_kernel_work_group_info query, std::size_t& value) {
            driver.get_kernel_work_group_info(kernel, device, query, sizeof value, &value, nullptr);
        };
        ask(CL_KERNEL_WORK_GROUP_SIZE, profile.kernel_work_group_size);
        ask(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, profile.kernel_work_group_multiple);
        driver.release_kernel(kernel);
    }
    driver.release_program(program);
}

Profile capture_device(const DriverCalls& driver, cl_platform_id platform, cl_device_id device,
                       bool with_kernel_limits) {
    Draft draft;
    capture_answers(draft, driver, platform, device);
    const std::array<cl_context_properties, 3> properties{
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform), 0};
    if (cl_context context =
            driver.create_context(properties.data(), 1, &device, nullptr, nullptr, nullptr)) {
        capture_formats(draft, driver, context);
        if (with_kernel_limits) capture_kernel_limits(draft.profile, driver, context, device);
        driver.release_context(context);
    }
    adopt_driver_habits(draft);
    draft.profile.name = name_from(draft.text(CL_DEVICE_NAME));
    draft.profile.source =
        fmt::format("captured from {}, driver {}", trim(draft.text(CL_PLATFORM_NAME)),
                    trim(draft.text(CL_DRIVER_VERSION)));
    return std::move(draft.profile);
}

DriverCalls calls_of(const drivers::VendorPlatform& platform) {
    return {platform.function<api::GetPlatformInfo>(),
            platform.function<api::GetDeviceInfo>(),
            platform.function<api::CreateContext>(),
            platform.function<api::ReleaseContext>(),
            platform.function<api::GetSupportedImageFormats>(),
            platform.function<api::CreateProgramWithSource>(),
            platform.function<api::BuildProgram>(),
            platform.function<api::ReleaseProgram>(),
            platform.function<api::CreateKernel>(),
            platform.function<api::GetKernelWorkGroupInfo>(),
            platform.function<api::ReleaseKernel>()};
}

} // namespace

Profile capture(const DriverCalls& driver, cl_platform_id platform, cl_device_id device) {
    return capture_device(driver, platform, device, true);
}

Profile capture_quickly(const drivers::VendorPlatform& platform, cl_device_id device) {
    return capture_device(calls_of(platform), platform.handle, device, false);
}

Profile capture(const drivers::VendorPlatform& platform, cl_device_id device) {
    return capture(calls_of(platform), platform.handle, device);
}

std::vector<cl_device_id> devices_of(const drivers::VendorPlatform& platform) {
    const auto list = platform.function<api::GetDeviceIDs>();
    cl_uint count = 0;
    if (list(platform.handle, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) return {};
    std::vector<cl_device_id> devices(count);
    if (list(platform.handle, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr) != CL_SUCCESS)
        return {};
    return devices;
}

std::vector<Profile> capture(const drivers::VendorPlatform& platform) {
    std::vector<Profile> profiles;
    for (cl_device_id device : devices_of(platform)) profiles.push_back(capture(platform, device));
    return profiles;
}

} // namespace clshim::profile
