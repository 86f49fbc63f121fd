// One view of a device's limits, whether they come from a profile or from a vendor's driver.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <optional>

#include "core/profile/profile.hpp"

namespace clshim::profile {

constexpr cl_version version(cl_uint major, cl_uint minor) {
    return CL_MAKE_VERSION(major, minor, 0);
}

// Safe to use from any thread.
class DeviceInfo {
public:
    using Ask = std::function<std::optional<std::string>(cl_device_info)>;

    explicit DeviceInfo(Ask ask) : ask_(std::move(ask)) {}
    // The profile must outlive this object.
    explicit DeviceInfo(const Profile& profile);

    // Null for a vendor's device that is shown as it is.
    const Profile* profile() const { return profile_; }

    std::optional<std::string> bytes(cl_device_info name) const { return ask_(name); }
    std::string text(cl_device_info name) const;
    std::vector<cl_name_version> named_versions(cl_device_info name) const;
    // Any scalar of the core API, remembered after its first use; 0 if the device has no answer.
    cl_ulong number(cl_device_info name) const {
        return remembered(name - first_core_query, &DeviceInfo::read_number);
    }

    // Comparable with profile::version(), for devices older than 3.0 too.
    cl_version api_version() const {
        return static_cast<cl_version>(remembered(version_slot, &DeviceInfo::read_version));
    }
    std::size_t max_work_item_size(cl_uint dimension) const {
        return remembered(item_size_slot + dimension, &DeviceInfo::read_item_size);
    }
    bool has_extension(std::string_view extension) const;

private:
    static constexpr cl_device_info first_core_query = CL_DEVICE_TYPE;
    static constexpr std::size_t version_slot = 0x80;
    static constexpr std::size_t item_size_slot = version_slot + 1;

    struct Slot {
        std::atomic<bool> known;
        std::atomic<cl_ulong> value;
    };
    using Read = cl_ulong (DeviceInfo::*)(std::size_t) const;

    cl_ulong remembered(std::size_t slot, Read read) const {
        return slot < slots_.size() && slots_[slot].known ? slots_[slot].value.load()
                                                          : learn(slot, read);
    }
    [[gnu::cold]] cl_ulong learn(std::size_t slot, Read read) const;
    cl_ulong read_number(std::size_t slot) const;
    cl_ulong read_version(std::size_t slot) const;
    cl_ulong read_item_size(std::size_t slot) const;

    Ask ask_;
    const Profile* profile_ = nullptr;
    mutable std::array<Slot, item_size_slot + 3> slots_{};
};

} // namespace clshim::profile
