// The specification's minimum for OpenCL 1.2, from which other profiles take their defaults.
#pragma once

#include <optional>

#include "core/profile/draft.hpp"

namespace clshim::profile {

// It is read on first use, since a profile that lacks nothing is on the start-up path.
class Minimum {
public:
    explicit Minimum(bool embedded) : embedded_(embedded) {}

    const Draft* operator->() const;
    // As a profile file spells it.
    std::string text(cl_uint query) const;

private:
    bool embedded_;
    mutable std::optional<Draft> draft_;
};

} // namespace clshim::profile
