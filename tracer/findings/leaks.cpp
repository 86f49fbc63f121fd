#include "tracer/findings/rules.hpp"

namespace clshim::findings {

std::span<const Rule* const> rules() { return {}; }

} // namespace clshim::findings
