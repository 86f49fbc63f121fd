#include "core/model/memory_share.hpp"

#include <algorithm>

#include "core/model/lock.hpp"

namespace clshim {
namespace {

// On a root device, which is never destroyed.
struct FreeMemory : Attachment {
    static constexpr Slot slot = device;

    explicit FreeMemory(cl_ulong total) : bytes(total) {}
    cl_ulong bytes;
};

} // namespace

MemoryShare::~MemoryShare() {
    const ModelLock lock;
    if (taken()) *source_ += size_;
}

bool MemoryShare::take_from(cl_ulong& bytes_left) {
    const ModelLock lock;
    if (!taken() && size_ <= bytes_left) {
        bytes_left -= size_;
        source_ = &bytes_left;
    }
    return taken();
}

bool MemoryShare::take_from(const Context& context) {
    const ModelLock lock;
    return std::ranges::any_of(context.devices, [this](const Ref<Device>& each) {
        Device* root = each.get();
        while (root->parent) root = root->parent_device();
        return take_from(
            root->attach<FreeMemory>(root->info->number(CL_DEVICE_GLOBAL_MEM_SIZE)).bytes);
    });
}

} // namespace clshim
