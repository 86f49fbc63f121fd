// The stub device. It validates nothing: a call reaches it only if the rules found no error.
#pragma once

#include "core/pipeline/invocation.hpp"
#include "core/settings/settings.hpp"

namespace clshim::stubs {

// Before the first call.
void configure(const Settings& settings);

// The last stage of a call on the stub route.
void answer(Invocation& call);

// Profiles withhold every feature that has a function for which this is false.
bool implements(const api::Signature& function);
// Whether a platform of profiles hands this function out by name.
bool offers(const Platform& platform, const api::Signature& function);

} // namespace clshim::stubs
