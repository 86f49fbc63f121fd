// The return address does not tell whose call it is: a loader may or may not tail-call, and may be
// linked into the program. But its start-up has one frame that stays on the stack throughout.
#include "icd/loader_calls.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <pthread.h>

#include <algorithm>
#include <vector>

namespace clshim::icd {

constinit std::atomic<const void*> loader_start_frame = nullptr;

namespace {

std::atomic<pthread_t> starting_thread;

std::vector<void*> return_addresses() {
    std::vector<void*> frames(32);
    frames.resize(
        static_cast<std::size_t>(backtrace(frames.data(), static_cast<int>(frames.size()))));
    return frames;
}

const void* module_of(const void* address) {
    Dl_info info{};
    return dladdr(address, &info) != 0 ? info.dli_fbase : nullptr;
}

} // namespace

void note_loader_start(const void* site) {
    const auto frames = return_addresses();
    const auto in_loader = [loader = module_of(site)](void* frame) {
        return module_of(frame) == loader;
    };
    const auto inner = std::ranges::find(frames, site);
    if (inner == frames.end()) return;
    // Loaders start under pthread_once: the frame that called it, or else their outermost one.
    const auto outside = std::find_if_not(inner, frames.end(), in_loader);
    const auto once_caller = std::find_if(outside, frames.end(), in_loader);
    starting_thread = pthread_self();
    loader_start_frame = once_caller != frames.end() ? *once_caller : outside[-1];
}

bool is_below_loader_start(const api::Signature& signature) {
    const bool is_query = signature.id <= api::CallId::clGetDeviceInfo;
    if (is_query && starting_thread != pthread_self()) return false;
    if (is_query && std::ranges::count(return_addresses(), loader_start_frame.load()) > 0)
        return true;
    loader_start_frame = nullptr;
    return false;
}

} // namespace clshim::icd
