// Says how a launch differs from the nearest one in the capture.
#pragma once

#include "stubs/results/index.hpp"
#include "stubs/results/memory.hpp"

namespace clshim::stubs::replay {

// A launch on the stub device, in the capture's terms.
struct Wanted {
    const Launch& original;
    results::Launch launch;
    std::vector<Memory> memory; // By argument.
};

// Sentences, with no final stop.
std::string explain_miss(const Wanted& wanted, const Index& index, const results::Reader& capture);

} // namespace clshim::stubs::replay
