// Turns what a source says into a whole, consistent profile.
#pragma once

#include "core/profile/draft.hpp"

namespace clshim::profile {

// Fits inherited values to the file's own, and gives every missing answer a marked default.
void complete(Draft& draft);
// Refuses values that no device could have, alone or together.
void check(const Draft& draft);
// Takes out what the stub device does not implement, and adds what a loader needs to list it.
Profile present(Draft draft);

} // namespace clshim::profile
