// Bytes that count against a limited amount of memory.
#pragma once

#include "core/model/objects.hpp"

namespace clshim {

// It gives the bytes back when it goes.
class MemoryShare {
public:
    explicit MemoryShare(std::size_t size) : size_(size) {}
    MemoryShare(const MemoryShare&) = delete;
    ~MemoryShare();

    // False if there is no room. `bytes_left` outlives the share, and changes under the model's
    // lock.
    bool take_from(cl_ulong& bytes_left);
    // From the first of the context's devices that has room in CL_DEVICE_GLOBAL_MEM_SIZE.
    bool take_from(const Context& context);
    bool taken() const { return source_ != nullptr; }

private:
    const std::size_t size_;
    cl_ulong* source_ = nullptr;
};

} // namespace clshim
