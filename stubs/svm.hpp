#pragma once

#include "stubs/storage.hpp"

namespace clshim::stubs {

// Keeps the SVM allocation at this address, if there is one, for a command that has to wait:
// clSVMFree does not wait for commands, and the program's mistake must not corrupt its heap.
std::shared_ptr<Storage> share_svm(const Context& context, Word address);

} // namespace clshim::stubs
