// The bytes of memory objects and SVM allocations, and the device memory that they use up.
#pragma once

#include <span>

#include "core/model/memory_share.hpp"

namespace clshim::stubs {

// It counts against the profile's memory from reserve() on, but takes the host's only as its pages
// are written. It begins as zeros.
class Storage : public Attachment {
public:
    static constexpr Slot slot = device;

    // With a `host_ptr`, the bytes are the program's.
    Storage(const Context& context, std::size_t size, void* host_ptr = nullptr,
            std::size_t alignment = 0);
    ~Storage() override;

    // False if none of the context's devices has room. Neither may be called under the lock.
    bool reserve();
    // Reserves it, and gives it an address.
    bool commit() { return data_ != nullptr || allocate(); }

    // Empty until it is committed.
    std::span<std::byte> bytes() const { return {data_.load(), data_ != nullptr ? size_ : 0}; }
    std::span<std::byte> writable_bytes() {
        if (!written_) written_ = true;
        return bytes();
    }
    // Makes writing all of a large part faster.
    void expect_write(std::span<std::byte> part) const;
    bool all_zero() const { return !written_; }

    // Whether any storage has not been reserved, so that using it may still fail.
    static bool any_unreserved();

private:
    bool take_room();
    bool allocate();
    bool is_mapped() const;
    std::size_t lead() const; // From the start of its mapping to its first byte.

    const Context& context_;
    const std::size_t size_;
    std::byte* const host_ptr_;
    const std::size_t alignment_;
    MemoryShare share_{size_};
    std::atomic<std::byte*> data_ = nullptr;
    std::atomic<bool> written_;
};

inline Storage& storage_of(Mem& mem) { return *mem.root().attached<Storage>(); }

// The bytes of a buffer, an image or a pipe. There are fewer than mem.size if a sub-buffer reaches
// past its parent, which some profiles allow, and none if the device has no room for them.
std::span<const std::byte> readable_bytes(Mem& mem);
std::span<std::byte> writable_bytes(Mem& mem);

} // namespace clshim::stubs
