// The errors with which each function may fail.
#pragma once

#include <optional>
#include <vector>

#include "core/api/description.hpp"

namespace clshim::faults {

std::vector<cl_int> allowed_codes(const api::Signature& function);
// The one that a correct call is most likely to get. Nothing if the function cannot fail.
std::optional<cl_int> usual_code(const api::Signature& function);

} // namespace clshim::faults
