// A profile cut down to what a real driver, which runs its kernels, can do.
#pragma once

#include "core/profile/profile.hpp"

namespace clshim::profile {

struct Narrowed {
    Profile profile;
    std::vector<std::string> changed;  // Limits, as in "MAX_SAMPLERS 16".
    std::vector<std::string> withheld; // Versions, extensions, features and image formats.
};

// `driver` is the real device, as captured.
Narrowed narrow(const Profile& profile, const Profile& driver);

} // namespace clshim::profile
