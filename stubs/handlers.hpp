// Which function of the stub device answers which call.
#pragma once

#include "core/pipeline/pipeline.hpp"

namespace clshim::stubs {

struct Handlers {
    // Each is a `void handler(const api::SomeCall&, Invocation&)`.
    template <auto... handlers>
    void add() {
        ((by_id[index_of(CallOf<handlers>::id)] =
              [](Invocation& call) { handlers(call.as<CallOf<handlers>>(), call); }),
         ...);
    }
    // One function for several calls.
    template <class... Calls>
    void add_for(Stage handler) {
        ((by_id[index_of(Calls::id)] = handler), ...);
    }
    // These leave the device nothing to do once the object model has followed them.
    template <class... Calls>
    void accept() {
        add_for<Calls...>([](Invocation& /*call*/) {});
    }

    std::array<Stage, api::call_id_limit> by_id{};
};

void add_device_handlers(Handlers& handlers);
void add_context_handlers(Handlers& handlers);
void add_queue_handlers(Handlers& handlers);
void add_event_handlers(Handlers& handlers);
void add_memory_handlers(Handlers& handlers);
void add_sampler_handlers(Handlers& handlers);
void add_transfer_handlers(Handlers& handlers);
void add_svm_handlers(Handlers& handlers);
void add_program_handlers(Handlers& handlers);
void add_kernel_handlers(Handlers& handlers);
void add_launch_handlers(Handlers& handlers);
void add_destructor_handlers(Handlers& handlers);

} // namespace clshim::stubs
