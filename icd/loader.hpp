// The real loader, for when clshim is preloaded above one.
#pragma once

#include <atomic>

namespace clshim::icd {

enum class LoaderLink : unsigned char { unknown, connected, replaced };
extern std::atomic<LoaderLink> loader_link;

void find_and_start_loader(const void* site);

// Fills loader_functions on first use. False if the settings have clshim take the loader's place.
inline bool connect_loader(const void* site) {
    if (loader_link.load(std::memory_order_acquire) == LoaderLink::unknown)
        find_and_start_loader(site);
    return loader_link.load(std::memory_order_acquire) == LoaderLink::connected;
}

} // namespace clshim::icd
