#include "core/profile/device_info.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "core/support/text.hpp"

namespace clshim::profile {
namespace {

template <class T>
std::vector<T> values_of(const std::optional<std::string>& bytes) {
    std::vector<T> values(bytes ? bytes->size() / sizeof(T) : 0);
    if (!values.empty()) std::memcpy(values.data(), bytes->data(), values.size() * sizeof(T));
    return values;
}

} // namespace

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
    return values_of<cl_name_version>(ask_(name));
}

bool DeviceInfo::has_extension(std::string_view extension) const {
    const std::string extensions = text(CL_DEVICE_EXTENSIONS);
    return std::ranges::count(split(extensions), extension) > 0;
}

cl_ulong DeviceInfo::read_number(std::size_t slot) const {
    const std::string answer =
        ask_(static_cast<cl_device_info>(slot + first_core_query)).value_or("");
    cl_ulong value = 0;
    std::memcpy(&value, answer.data(), std::min(answer.size(), sizeof value));
    return value;
}

cl_ulong DeviceInfo::read_version(std::size_t /*slot*/) const {
    cl_uint major = 1;
    cl_uint minor = 0;
    std::sscanf(text(CL_DEVICE_VERSION).c_str(), "OpenCL %u.%u", &major, &minor);
    return version(major, minor);
}

cl_ulong DeviceInfo::read_item_size(std::size_t slot) const {
    const auto sizes = values_of<std::size_t>(ask_(CL_DEVICE_MAX_WORK_ITEM_SIZES));
    return slot - item_size_slot < sizes.size() ? sizes[slot - item_size_slot] : 0;
}

} // namespace clshim::profile
