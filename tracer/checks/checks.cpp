#include "tracer/checks/checks.hpp"

namespace clshim::checks {

void install(Pipeline& pipeline, const Settings& /*settings*/) {
    pipeline.add_everywhere([](Invocation& call) {
        if (call.enforced() && !call.handles_known) return call.fail(CL_INVALID_VALUE);
        call.proceed();
    });
}

} // namespace clshim::checks
