#include "core/support/memory_probe.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

namespace clshim {
namespace {

// The kernel copies the signal set in before it rejects the operation, so the error tells whether
// the address can be read. Unlike process_vm_readv, no sandbox forbids this call.
bool word_readable(std::uintptr_t address) {
    const int saved = errno;
    syscall(SYS_rt_sigprocmask, -1, address, nullptr, NSIG / 8);
    const bool faulted = errno == EFAULT;
    errno = saved;
    return !faulted;
}

} // namespace

bool pages_readable(const void* start, std::size_t size) {
    const auto page = static_cast<std::uintptr_t>(getpagesize());
    const auto first = reinterpret_cast<std::uintptr_t>(start);
    if (size == 0) return true;
    if (first < page || first + size < first) return false;
    const std::uintptr_t last = (first + size - 1) / page * page;
    // The far end first: that is where a wrong size shows.
    if (!word_readable(last)) return false;
    for (std::uintptr_t address = first / page * page; address < last; address += page) {
        if (!word_readable(address)) return false;
    }
    return true;
}

} // namespace clshim
