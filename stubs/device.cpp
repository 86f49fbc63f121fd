#include "stubs/device.hpp"

#include "core/pipeline/answer.hpp"

namespace clshim::stubs {

void configure(const Settings& /*settings*/) {}

void answer(Invocation& call) {
    if (call.signature.id != api::GetPlatformInfo::id) return call.fail(CL_INVALID_OPERATION);
    const auto found = call.platform->answers->find(call.as<api::GetPlatformInfo>().param_name);
    if (found == call.platform->answers->end()) return call.fail(CL_INVALID_VALUE);
    give_answer(call, found->second);
}

bool offers(const Platform& /*platform*/, const api::Signature& /*function*/) { return false; }

} // namespace clshim::stubs
