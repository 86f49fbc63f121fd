// A profile cut down to what a real driver, which runs its kernels, can do.
#pragma once

#include "core/profile/profile.hpp"

namespace clshim::profile {

// Among the `withheld` of a narrowed profile, if it had that language and the driver lacks it.
inline constexpr std::string_view opencl_c_2_0 = "OpenCL C:2.0.0";

struct Narrowed {
    Profile profile;
    std::vector<std::string> changed;  // Limits, as in "MAX_SAMPLERS 16".
    std::vector<std::string> withheld; // Versions, extensions, features and image formats.
};

// `driver` is the real device, as captured.
Narrowed narrow(const Profile& profile, const Profile& driver);

} // namespace clshim::profile
