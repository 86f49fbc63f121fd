#include "core/profile/device_info.hpp"

#include <algorithm>
#include <cstring>

#include "core/profile/values.hpp"

namespace clshim::profile {

DeviceInfo::DeviceInfo(const Profile& profile)
    : ask_([&answers = profile.device](cl_device_info name) -> std::optional<std::string> {
          const auto found = answers.find(name);
          if (found == answers.end()) return std::nullopt;
          return found->second;
      }),
      profile_(&profile) {}

std::string DeviceInfo::text(cl_device_info name) const {
    const std::string answer = ask_(name).value_or("");
    return answer.substr(0, answer.find('\0'));
}

std::vector<cl_name_version> DeviceInfo::named_versions(cl_device_info name) const {
    return array_of<cl_name_version>(ask_(name).value_or(""));
}

bool DeviceInfo::has_extension(std::string_view extension) const {
    return has_name(text(CL_DEVICE_EXTENSIONS), extension);
}

cl_ulong DeviceInfo::learn(std::size_t slot, Read read) const {
    const cl_ulong value = (this->*read)(slot);
    if (slot < slots_.size()) {
        slots_[slot].value = value;
        slots_[slot].known = true;
    }
    return value;
}

cl_ulong DeviceInfo::read_number(std::size_t slot) const {
    const std::string answer =
        ask_(static_cast<cl_device_info>(slot + first_core_query)).value_or("");
    cl_ulong value = 0;
    std::memcpy(&value, answer.data(), std::min(answer.size(), sizeof value));
    return value;
}

cl_ulong DeviceInfo::read_version(std::size_t /*slot*/) const {
    return std::max(version_after("OpenCL ", text(CL_DEVICE_VERSION)), version(1, 0));
}

cl_ulong DeviceInfo::read_item_size(std::size_t slot) const {
    const auto sizes = array_of<std::size_t>(ask_(CL_DEVICE_MAX_WORK_ITEM_SIZES).value_or(""));
    return slot - item_size_slot < sizes.size() ? sizes[slot - item_size_slot] : 0;
}

} // namespace clshim::profile
