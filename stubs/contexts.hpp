#pragma once

#include "stubs/storage.hpp"

namespace clshim::stubs {

// What the stub device keeps for a context. It changes under the model's lock.
struct ContextState : Attachment {
    static constexpr Slot slot = device;

    std::map<Word, std::shared_ptr<Storage>> svm; // By address. Pending commands share them.
    // Queues on devices. Each takes itself out when it is destroyed.
    std::map<const Device*, Queue*> default_queues;
};

inline ContextState& state_of(const Context& context) { return *context.attached<ContextState>(); }

} // namespace clshim::stubs
