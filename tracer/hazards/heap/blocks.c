/* Blocks are sorted into levels by size. Each level divides memory into granules no larger than its
 * smallest block, so that at most one block starts in each, and keeps a cell for each granule.
 * The block that holds an address then starts at most 128 cells before it. */
#include "blocks.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    address_bits = 48,
    region_bits = 27, /* Cells are mapped for so much address space at a time. */
    levels = 4,
    smallest_granule_bits = 5,
    level_bits = 7,
    offset_bits = 26, /* A cell is the size, whether it is freed, and the offset in the granule. */
};

typedef _Atomic uint64_t cell;

static const uint64_t freed_bit = UINT64_C(1) << offset_bits;
static _Atomic(cell*) regions[(size_t)1 << (address_bits - region_bits)];

static int granule_bits(int level) { return smallest_granule_bits + level * level_bits; }

static size_t cells_before(int level) {
    size_t count = 0;
    for (int i = 0; i < level; ++i) count += (size_t)1 << (region_bits - granule_bits(i));
    return count;
}

/* Through system calls, since another library's mmap may allocate. */
static cell* map_region(_Atomic(cell*)* slot) {
    const int saved = errno;
    const size_t size = cells_before(levels) * sizeof(cell);
    cell* cells = (cell*)syscall(SYS_mmap, NULL, size, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    cell* other = NULL;
    if (cells == MAP_FAILED) {
        cells = NULL;
    } else if (atomic_compare_exchange_strong(slot, &other, cells)) {
        madvise((void*)cells, size, MADV_NOHUGEPAGE);
    } else {
        syscall(SYS_munmap, cells, size);
        cells = other;
    }
    errno = saved;
    return cells;
}

static inline cell* cell_of(uintptr_t address, int level, bool create) {
    if (address >> address_bits != 0) return NULL;
    _Atomic(cell*)* slot = &regions[address >> region_bits];
    cell* cells = atomic_load_explicit(slot, memory_order_acquire);
    if (cells == NULL && create) cells = map_region(slot);
    if (cells == NULL) return NULL;
    const uintptr_t in_region = address & (((uintptr_t)1 << region_bits) - 1);
    return cells + cells_before(level) + (in_region >> granule_bits(level));
}

static uint64_t load(cell* place) {
    return place != NULL ? atomic_load_explicit(place, memory_order_relaxed) : 0;
}

static uintptr_t offset_of(uintptr_t address, int level) {
    return address & (((uintptr_t)1 << granule_bits(level)) - 1);
}

static struct clshim_heap_block decode(uint64_t value, uintptr_t address, int level) {
    return (struct clshim_heap_block){address - offset_of(address, level) +
                                          (value & (freed_bit - 1)),
                                      value >> (offset_bits + 1), (value & freed_bit) != 0};
}

void blocks_add(uintptr_t start, size_t size) {
    int level = 0;
    while (level < levels && size >> granule_bits(level + 1) != 0) ++level;
    cell* place = level < levels ? cell_of(start, level, true) : NULL;
    if (place == NULL) return;
    atomic_store_explicit(place, size << (offset_bits + 1) | offset_of(start, level),
                          memory_order_relaxed);
}

size_t blocks_remove(uintptr_t start, bool remember) {
    for (int level = 0; level < levels; ++level) {
        cell* place = cell_of(start, level, false);
        const uint64_t value = load(place);
        const struct clshim_heap_block block = decode(value, start, level);
        if (block.size == 0 || block.freed || block.start != start) continue;
        atomic_store_explicit(place, remember ? value | freed_bit : 0, memory_order_relaxed);
        return block.size;
    }
    return 0;
}

bool blocks_find(uintptr_t address, struct clshim_heap_block* block) {
    bool was_freed = false;
    for (int level = 0; level < levels; ++level) {
        for (uintptr_t back = 0; back <= 1U << level_bits; ++back) {
            const uintptr_t at = address - (back << granule_bits(level));
            const struct clshim_heap_block found =
                decode(load(cell_of(at, level, false)), at, level);
            if (found.size == 0 || found.start > address) continue;
            if (!found.freed && address - found.start >= found.size) break;
            if (found.freed && found.start != address) continue;
            *block = found;
            if (!found.freed) return true;
            was_freed = true;
        }
    }
    return was_freed;
}
