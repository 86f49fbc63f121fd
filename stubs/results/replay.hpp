// Gives each launch on the stub device the results that it had on real hardware.
#pragma once

#include "core/pipeline/pipeline.hpp"

namespace clshim::stubs::replay {

// How the user is told. They are called outside the model's lock.
struct Reports {
    void (*miss)(Origin origin, const std::string& kernel, const std::string& difference);
    void (*prints)(Origin origin, const std::string& kernel);
};

// Reads the capture at `path`, and throws Error if it is damaged. A launcher has checked it all.
void install(Pipeline& pipeline, const std::string& path, bool checked, Reports reports);

// The captured devices, after install().
std::vector<profile::Profile> devices();

} // namespace clshim::stubs::replay
