// Choosing one device of several.
#include <algorithm>
#include <charconv>

#include "core/profile/device_info.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace clshim::profile {

std::string device_list(const std::vector<Profile>& devices) {
    std::string text;
    for (std::size_t i = 0; i < devices.size(); ++i) {
        text += fmt::format("{}#{} {}", i > 0 ? ", " : "", i,
                            DeviceInfo(devices[i]).text(CL_DEVICE_NAME));
    }
    return printable(text);
}

std::size_t pick_device(const std::vector<Profile>& devices, std::string_view choice) {
    if (choice.starts_with('#')) choice.remove_prefix(1);
    std::size_t position = devices.size();
    // A longer number is a model's, such as 7900.
    const bool is_position =
        choice.size() < 3 &&
        std::from_chars(choice.begin(), choice.end(), position).ptr == choice.end();
    if (!is_position) {
        const auto found = std::ranges::find_if(devices, [&](const Profile& device) {
            const std::string name = lowercase(DeviceInfo(device).text(CL_DEVICE_NAME));
            return name.find(lowercase(choice)) != std::string::npos;
        });
        position = static_cast<std::size_t>(found - devices.begin());
    }
    if (position < devices.size()) return position;
    throw Error("there is no device '{}', only {}", printable(choice), device_list(devices));
}

} // namespace clshim::profile
