// For each function, the stages that its calls go through, in the order in which they were added.
// A feature that is off adds none, and so costs nothing.
#pragma once

#include <functional>
#include <vector>

#include "core/pipeline/invocation.hpp"

namespace clshim {

// Of a function whose first parameter is the typed view of a call, such as api::CreateBuffer.
template <class Function>
struct Handles;
template <class Result, class Call, class... Rest>
struct Handles<Result (*)(const Call&, Rest...)> {
    using type = Call;
};
template <auto function>
using CallOf = typename Handles<decltype(function)>::type;

// Calls `visit<Call>()` for each function that creates a buffer or an image and takes a host_ptr.
template <class Visit>
void for_each_memory_creation(Visit visit) {
    using namespace api;
    [&]<class... Calls>() {
        (visit.template operator()<Calls>(), ...);
    }.template operator()<CreateBuffer, CreateBufferWithProperties, CreateBufferNV, CreateImage,
                          CreateImageWithProperties, CreateImage2D, CreateImage3D>();
}

class Pipeline {
public:
    // For this function and for the extensions' other names for it.
    void add(api::CallId id, Stage stage);
    void add_where(const std::function<bool(const api::Signature&)>& wanted, Stage stage);
    // Every function, but not the program's callbacks.
    void add_everywhere(Stage stage);

    // Each is a `void stage(const api::SomeCall&, Invocation&)`.
    template <auto... stages>
    void add() {
        (add(CallOf<stages>::id, [](Invocation& call) { stages(call.as<CallOf<stages>>(), call); }),
         ...);
    }

    // The same, for functions that do not proceed: they run after a call with known handles has
    // succeeded.
    template <auto... observers>
    void add_after_success() {
        (add(CallOf<observers>::id,
             [](Invocation& call) {
                 call.proceed();
                 if (call.succeeded() && call.handles_known)
                     observers(call.as<CallOf<observers>>(), call);
             }),
         ...);
    }

    // The stages so far are for the program's calls alone, and not for a loader's own.
    void end_of_program_only_stages();

    const Stage* stages(api::CallId id, bool from_program) const {
        return chains_[index_of(id)].data() + (from_program ? 0 : program_only_[index_of(id)]);
    }

    // When the process exits normally, after the program's own exit handlers and destructors.
    void at_exit(std::function<void()> action) { exit_actions_.push_back(std::move(action)); }
    void run_exit_actions() const;

private:
    std::array<std::vector<Stage>, api::call_id_limit> chains_;
    std::array<std::uint8_t, api::call_id_limit> program_only_{};
    std::vector<std::function<void()>> exit_actions_;
};

} // namespace clshim
