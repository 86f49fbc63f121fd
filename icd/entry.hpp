// The ways into the pipeline.
#pragma once

#include "core/pipeline/invocation.hpp"
#include "core/support/thread_state.hpp"

namespace clshim::icd {

enum class Door : std::uint8_t {
    exported,  // The library's cl* symbols, when it is preloaded or opened in the loader's place.
    layer,     // The table that a loader gets from clInitLayer.
    icd,       // The table that clshim's own handles point to.
    extension, // A pointer from clGetExtensionFunctionAddressForPlatform.
};

// What lies below the first two doors; empty until a loader is known.
extern FunctionTable loader_functions;
extern FunctionTable layer_target;
// With nothing switched on, calls through those doors go straight down.
extern std::atomic<bool> idle;

Word enter(const api::Signature& signature, Door door, const void* site, Word* args,
           Invoker invoke);

// Fills in call.objects, call.handles_known and call.subject.
void look_up_handles(Invocation& call);

// The entry points of a door, by CallId.
void* const* entry_points(Door door);

template <class Function>
struct Typed;

template <class Result, class... Args>
struct Typed<Result(Args...)> {
    static Word invoke(void* function, const Word* args) {
        return [&]<std::size_t... I>(std::index_sequence<I...>) {
            auto* typed = reinterpret_cast<Result (*)(Args...)>(function);
            if constexpr (std::is_void_v<Result>) {
                typed(from_word<Args>(args[I])...);
                return Word{0};
            } else {
                return to_word(typed(from_word<Args>(args[I])...));
            }
        }
        (std::index_sequence_for<Args...>());
    }
};

} // namespace clshim::icd
