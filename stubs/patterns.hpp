// Filling memory with a pattern, as fast as memset.
#pragma once

#include <cstddef>
#include <span>

namespace clshim::stubs {

using Pattern = std::span<const std::byte>;

bool is_all(Pattern pattern, std::byte byte);
// The last repetition is cut off if it does not fit.
void repeat(Pattern pattern, std::span<std::byte> to);

} // namespace clshim::stubs
