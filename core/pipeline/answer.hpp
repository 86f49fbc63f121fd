// Answering clGet*Info calls.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/pipeline/invocation.hpp"

namespace clshim {

// Gives the bytes to the program, minding size-only queries and short buffers. No bytes means that
// the name is unknown.
void give_answer(Invocation& call, std::optional<std::string_view> bytes);

} // namespace clshim
