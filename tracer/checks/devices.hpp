// The devices that an object's calls concern, and their limits.
#pragma once

#include <algorithm>

#include "core/model/objects.hpp"

namespace clshim::checks {

// A device itself, the device of a queue, or else those of the object's context.
template <class Test>
bool any_device(const Object& object, Test test) {
    if (object.kind == api::Kind::device) return test(static_cast<const Device&>(object));
    if (object.kind == api::Kind::queue) return test(*static_cast<const Queue&>(object).device);
    return object.context != nullptr &&
           std::ranges::any_of(object.context->devices,
                               [&](const Ref<Device>& device) { return test(*device); });
}

// The largest answer among those devices.
inline cl_ulong largest(const Object& object, cl_device_info name) {
    cl_ulong most = 0;
    any_device(object, [&](const Device& device) {
        most = std::max(most, device.info->number(name));
        return false;
    });
    return most;
}

inline bool any_device_has(const Object& object, cl_device_info name, cl_ulong bits) {
    return any_device(
        object, [&](const Device& device) { return (device.info->number(name) & bits) == bits; });
}

inline bool has_extension(const Object& object, std::string_view extension) {
    return any_device(object,
                      [&](const Device& device) { return device.info->has_extension(extension); });
}

inline bool is_at_least(const Device& device, cl_uint major, cl_uint minor) {
    return device.info->api_version() >= profile::version(major, minor);
}

// What every OpenCL 2.x device has, and OpenCL 3.0 made optional.
inline bool is_version_2(const Device& device) {
    return is_at_least(device, 2, 0) && !is_at_least(device, 3, 0);
}

} // namespace clshim::checks
