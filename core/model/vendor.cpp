#include "core/model/vendor.hpp"

#include "core/model/lock.hpp"
#include "core/model/registry.hpp"

namespace clshim {
namespace {

Platform* platform_of_device(Word device, Route route, const FunctionTable& functions) {
    const InsideScope inside;
    auto* query = reinterpret_cast<api::GetDeviceInfo::Function*>(
        functions[index_of(api::GetDeviceInfo::id)].load());
    Word platform = 0;
    query(from_word<cl_device_id>(device), CL_DEVICE_PLATFORM, sizeof platform, &platform, nullptr);
    return adopt(api::Kind::platform, platform, route, nullptr, functions).platform;
}

} // namespace

Object& adopt(api::Kind kind, Word real, Route route, Platform* platform,
              const FunctionTable& functions) {
    if (Object* known = find_by_real(route, real)) return *known;
    if (kind == api::Kind::device && platform == nullptr) {
        platform = platform_of_device(real, route, functions);
    }
    const ModelLock lock;
    if (Object* known = find_by_real(route, real)) return *known;
    const Ref<Object> object = make_object(kind, route, platform);
    if (kind == api::Kind::platform) {
        for (std::size_t slot = 0; slot < api::dispatch_slots; ++slot) {
            object->platform->driver[slot] = functions[slot].load();
        }
        object->described = true;
    } else if (kind == api::Kind::device) {
        describe_vendor_device(static_cast<Device&>(*object));
    }
    publish_permanent(*object, real);
    return *object;
}

void describe_vendor_device(Device& device) {
    device.info = std::make_unique<profile::DeviceInfo>([&device](cl_device_info name) {
        return ask_driver<api::GetDeviceInfo>(*device.platform, real_handle(device), name);
    });
    device.described = true;
}

cl_build_status build_status(const Program& program, const Build& build) {
    if (program.platform->answers != nullptr) {
        const ModelLock lock;
        return build.status;
    }
    return ask_driver_for<cl_build_status, api::GetProgramBuildInfo>(
               *program.platform, real_handle(program), real_handle(*build.device),
               CL_PROGRAM_BUILD_STATUS)
        .value_or(CL_BUILD_NONE);
}

std::string build_log(const Program& program, const Build& build) {
    if (program.platform->answers != nullptr) {
        const ModelLock lock;
        return build.log;
    }
    const std::string log =
        ask_driver<api::GetProgramBuildInfo>(*program.platform, real_handle(program),
                                             real_handle(*build.device), CL_PROGRAM_BUILD_LOG)
            .value_or("");
    return log.substr(0, log.find('\0'));
}

} // namespace clshim
