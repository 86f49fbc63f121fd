#include "stubs/storage.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/model/lock.hpp"
#include "stubs/scheduler.hpp"

namespace clshim::stubs {
namespace {

constexpr std::size_t largest_type_size = sizeof(cl_long16);
constexpr std::size_t smallest_page = 4096;
constexpr std::size_t huge_page = std::size_t{2} << 20;
// Below this, a mapping of its own costs more than clearing the bytes does.
constexpr std::size_t smallest_mapping = std::size_t{256} << 10;

constinit std::atomic<std::size_t> unreserved_storages = 0;

std::size_t base_alignment(const Context& context) {
    std::size_t alignment = largest_type_size;
    for (const Ref<Device>& each : context.devices)
        alignment = std::max(alignment, each->info->number(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8);
    return std::bit_ceil(alignment);
}

std::span<std::byte> part_for(const Mem& mem, std::span<std::byte> whole) {
    const auto rest = whole.subspan(std::min(mem.root_offset(), whole.size()));
    return rest.first(std::min(mem.size, rest.size()));
}

} // namespace

Storage::Storage(const Context& context, std::size_t size, void* host_ptr, std::size_t alignment)
    : context_(context), size_(size), host_ptr_(static_cast<std::byte*>(host_ptr)),
      alignment_(std::max(alignment, base_alignment(context))), written_(host_ptr != nullptr) {
    ++unreserved_storages;
}

Storage::~Storage() {
    if (data_ != nullptr && host_ptr_ == nullptr)
        is_mapped() ? void(munmap(data_ - lead(), lead() + size_)) : std::free(data_);
    const ModelLock lock;
    if (!share_.taken()) --unreserved_storages;
}

bool Storage::any_unreserved() { return unreserved_storages != 0; }

bool Storage::is_mapped() const { return size_ >= smallest_mapping && alignment_ <= smallest_page; }

// Large host arrays begin just after a page boundary. On AMD processors memcpy is three times
// slower when its target lies slightly further into a page than its source, so stay well away.
std::size_t Storage::lead() const { return std::max(smallest_page / 2, alignment_); }

bool Storage::take_room() {
    const ModelLock lock;
    if (!share_.taken() && share_.take_from(context_)) --unreserved_storages;
    return share_.taken();
}

bool Storage::reserve() {
    if (take_room()) return true;
    flush_all_queues();
    return take_room();
}

[[gnu::noinline]] bool Storage::allocate() {
    if (!reserve()) return false;
    const ModelLock lock;
    if (data_ != nullptr) return true;
    void* memory = host_ptr_;
    if (memory == nullptr && is_mapped()) {
        memory = mmap(nullptr, lead() + size_, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (memory == MAP_FAILED) return false;
        memory = static_cast<std::byte*>(memory) + lead();
    } else if (memory == nullptr) {
        if (posix_memalign(&memory, alignment_, size_) != 0) return false;
        std::memset(memory, 0, size_);
    }
    data_ = static_cast<std::byte*>(memory);
    return true;
}

// Faulting in small pages takes several times as long as filling them. Asking for huge ones
// throughout would make a sparsely used buffer take far more host memory.
void Storage::expect_write(std::span<std::byte> part) const {
    if (part.size() < 2 * huge_page || host_ptr_ != nullptr || !is_mapped()) return;
    void* start = part.data();
    std::size_t size = part.size();
    std::align(huge_page, huge_page, start, size);
    madvise(start, size / huge_page * huge_page, MADV_HUGEPAGE);
}

std::span<const std::byte> readable_bytes(Mem& mem) {
    Storage& storage = storage_of(mem);
    storage.commit();
    return part_for(mem, storage.bytes());
}

std::span<std::byte> writable_bytes(Mem& mem) {
    Storage& storage = storage_of(mem);
    storage.commit();
    return part_for(mem, storage.writable_bytes());
}

} // namespace clshim::stubs
