// Keeps the answers that describe one optional feature in step with each other.
#pragma once

#include "core/profile/minimum.hpp"

namespace clshim::profile {

// Where a file takes a feature from the profile that it extends, the feature's limits, extension,
// macro and image formats go too.
void follow_removed_features(Draft& draft);
// Gives each feature that the device has whatever the source left out.
void fill_features(Draft& draft, const Minimum& minimum);

} // namespace clshim::profile
