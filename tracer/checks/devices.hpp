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

inline bool is_part_of(const Device* part, const Device& whole) {
    while (part != nullptr && part != &whole) part = part->parent_device();
    return part != nullptr;
}

// Whether `device` may be named where `member` was. A sub-device stands for its parent, and PoCL
// also answers queries about a sub-device's context and programs with the parent.
inline bool stands_for(const Device& device, const Device& member) {
    return is_part_of(&device, member) ||
           (device.route != Route::stub && is_part_of(&member, device));
}

} // namespace clshim::checks
