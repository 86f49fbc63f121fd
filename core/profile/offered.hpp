// Which queries a device has to answer, given its version and its extensions.
#pragma once

#include "core/api/description.hpp"
#include "core/profile/draft.hpp"

namespace clshim::profile {

// The draft needs its version strings and extension lists.
bool is_offered(const Draft& draft, const api::Query& query);

} // namespace clshim::profile
