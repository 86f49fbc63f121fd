#include "tracer/hazards/allocator.hpp"

#include <dlfcn.h>

#include <cstdlib>

#include "core/support/memory_probe.hpp"
#include "core/support/thread_state.hpp"
#include "tracer/hazards/heap/heap.h"

namespace clshim::hazards {
namespace {

using SanitizerHook = void (*)(const volatile void*);

decltype(&clshim_heap_find) heap_find = nullptr;
const char* (*asan_locate)(void*, char*, std::size_t, void**, std::size_t*) = nullptr;
void* (*asan_poisoned)(void*, std::size_t) = nullptr;
FreeListener free_listener = nullptr;

// Every free in the process passes these filters, so they take no lock.
constexpr int filter_bits = 16;
constinit std::array<std::atomic<std::uint32_t>, 1U << filter_bits> interests_by_block{};
constinit std::atomic<Word> lowest_outside_heap = ~Word{0};
constinit std::atomic<Word> highest_outside_heap = 0;
std::size_t interests_outside_heap = 0;

std::atomic<std::uint32_t>& interests_in(Word block) {
    return interests_by_block[block * 0x9e3779b97f4a7c15 >> (64 - filter_bits)];
}

// Findings name these as they name OpenCL's functions.
constexpr std::array<api::Signature, 3> freeing_functions{
    {{.name = "free or delete"}, {.name = "realloc"}, {.name = "munmap"}}};

void tell_listener(Word start, std::size_t size, clshim_heap_way way, const void* caller) {
    // What clshim and the driver free is their own.
    if (this_thread.inside || this_thread.lock != nullptr || size == 0) return;
    const InsideScope inside;
    const int saved = errno;
    try {
        free_listener(Area::between(start, start + size), {&freeing_functions[way], caller});
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): free cannot fail.
    }
    errno = saved;
}

void hear_heap(Word block, Word start, std::size_t size, clshim_heap_way way, const void* caller) {
    const bool wanted = way == clshim_heap_munmap
                            ? start < highest_outside_heap && start + size > lowest_outside_heap
                            : interests_in(block).load(std::memory_order_relaxed) != 0;
    if (wanted) tell_listener(start, size, way, caller);
}

void hear_sanitizer(const volatile void* pointer) {
    if (interests_in(to_word(pointer)).load(std::memory_order_relaxed) == 0) return;
    const auto block = block_at(to_word(pointer));
    // The hook is not told who called.
    if (block) tell_listener(block->start, block->size, clshim_heap_free, nullptr);
}

template <class Function>
bool look_up(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
    return function != nullptr;
}

bool connect_sanitizer() {
    int (*install)(void (*)(const volatile void*, std::size_t), SanitizerHook) = nullptr;
    return look_up(asan_locate, "__asan_locate_address") &&
           look_up(asan_poisoned, "__asan_region_is_poisoned") &&
           look_up(install, "__sanitizer_install_malloc_and_free_hooks") &&
           install([](const volatile void*, std::size_t) {}, hear_sanitizer) != 0;
}

bool connect_heap() {
    decltype(&clshim_heap_listen) listen = nullptr;
    if (!look_up(listen, "clshim_heap_listen")) return false;
    listen(hear_heap);
    if (asan_locate != nullptr || !look_up(heap_find, "clshim_heap_find")) return false;
    // A malloc in the program itself comes before any preloaded one.
    const auto probe = std::unique_ptr<void, void (*)(void*)>(std::malloc(1), std::free);
    return block_at(to_word(probe.get())).has_value();
}

std::optional<Block> sanitizer_block_at(Word address) {
    void* start = nullptr;
    std::size_t size = 0;
    std::array<char, 1> name{};
    const std::string_view kind =
        asan_locate(from_word<void*>(address), name.data(), name.size(), &start, &size);
    if ((kind != "heap" && kind != "stack" && kind != "global") || address - to_word(start) >= size)
        return std::nullopt;
    return Block{to_word(start), size, asan_poisoned(start, 1) != nullptr};
}

} // namespace

bool connect_allocator(FreeListener listener) {
    free_listener = listener;
    const bool sanitized = connect_sanitizer();
    return connect_heap() || sanitized;
}

std::optional<Block> block_at(Word address) {
    if (asan_locate != nullptr) return sanitizer_block_at(address);
    clshim_heap_block block{};
    if (heap_find == nullptr || !heap_find(address, &block)) return std::nullopt;
    return Block{block.start, block.size, block.freed};
}

Word first_poisoned(const Area& area) {
    if (asan_poisoned == nullptr) return 0;
    return to_word(asan_poisoned(from_word<void*>(area.start), area.span()));
}

Interest::Interest(const Area& area) {
    if (const auto block = block_at(area.start)) {
        block_ = block->start;
        ++interests_in(block_);
        return;
    }
    ++interests_outside_heap;
    lowest_outside_heap = std::min<Word>(lowest_outside_heap, area.start);
    highest_outside_heap = std::max<Word>(highest_outside_heap, area.end);
}

Interest::~Interest() {
    if (block_ != 0) {
        --interests_in(block_);
    } else if (--interests_outside_heap == 0) {
        lowest_outside_heap = ~Word{0};
        highest_outside_heap = 0;
    }
}

std::optional<Word> digest_of(const Area& area, Word most) {
    constexpr Word sample = 4096;
    const Word piece = area.contiguous() && area.width > most ? sample : std::min(area.width, most);
    const Word pieces = area.contiguous() ? (area.width - 1) / piece + 1 : area.row_count();
    const Word step = (pieces - 1) / (most / std::max(piece, sample)) + 1;
    Word digest = 0;
    for (Word i = 0; i < pieces; i += step) {
        const Word start = area.contiguous() ? area.start + i * piece : area.row_start(i);
        const std::string_view bytes(from_word<const char*>(start),
                                     std::min(piece, area.end - start));
        if (!pages_readable(bytes.data(), bytes.size())) return std::nullopt;
        digest = digest * 31 + std::hash<std::string_view>()(bytes);
    }
    return digest;
}

} // namespace clshim::hazards
