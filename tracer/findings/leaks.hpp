// What the program has created and not released.
#pragma once

#include "core/pipeline/pipeline.hpp"
#include "tracer/findings/finding.hpp"

namespace clshim::findings {

// The objects from one call site.
struct Leak {
    Origin created;
    Violation violation;
    std::size_t count;
};

void watch_for_leaks(Pipeline& pipeline);
// In the order of their first objects' kinds and names.
std::vector<Leak> find_leaks();
// What is alive now belongs to someone else: a parent process, or an earlier test.
void disown_live_objects();

} // namespace clshim::findings
