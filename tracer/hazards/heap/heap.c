/* Stands in front of whatever allocator is next, and notes where its blocks are. The C++ runtimes'
 * new and delete call these functions. */
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "blocks.h"

#define EXPORTED __attribute__((visibility("default")))

/* NOLINTBEGIN(bugprone-reserved-identifier) */
extern void __asan_init(void) __attribute__((weak));
extern void __libc_free(void*) __attribute__((weak));
/* NOLINTEND(bugprone-reserved-identifier) */

static struct {
    void* (*malloc)(size_t);
    void* (*calloc)(size_t, size_t);
    void* (*realloc)(void*, size_t);
    void* (*memalign)(size_t, size_t);
    void* (*aligned_alloc)(size_t, size_t);
    int (*posix_memalign)(void**, size_t, size_t);
    void* (*valloc)(size_t);
    void* (*pvalloc)(size_t);
    size_t (*malloc_usable_size)(void*);
    int (*munmap)(void*, size_t);
    void (*free)(void*);
} next;

static enum { unresolved, resolving, resolved } state;
static uintptr_t first_break;
static _Atomic(clshim_heap_listener*) listening;

/* The first allocation comes before the second thread. dlsym copes with getting no memory. */
static bool resolve(void) {
    if (state == resolving) return false;
    state = resolving;
#define RESOLVE(name) (*(void**)& next.name = dlsym(RTLD_NEXT, #name))
    RESOLVE(malloc), RESOLVE(calloc), RESOLVE(realloc), RESOLVE(memalign), RESOLVE(aligned_alloc);
    RESOLVE(posix_memalign), RESOLVE(valloc), RESOLVE(pvalloc), RESOLVE(malloc_usable_size);
    RESOLVE(munmap), RESOLVE(free);
    /* glibc's main heap is never anything else, so there a freed block can be recognised later. */
    first_break = next.free == __libc_free ? (uintptr_t)sbrk(0) : UINTPTR_MAX;
    state = resolved;
    return true;
}

static bool ready(void) { return state == resolved || resolve(); }

/* AddressSanitizer knows the blocks itself. */
static void* added(void* block, size_t size) {
    if (block != NULL && size != 0 && __asan_init == NULL) blocks_add((uintptr_t)block, size);
    return block;
}

static void tell(uintptr_t block, size_t kept, size_t size, enum clshim_heap_way way,
                 const void* caller) {
    clshim_heap_listener* listener = atomic_load_explicit(&listening, memory_order_acquire);
    if (listener != NULL && kept < size) listener(block, block + kept, size - kept, way, caller);
}

EXPORTED void* malloc(size_t size) { return ready() ? added(next.malloc(size), size) : NULL; }

EXPORTED void* calloc(size_t nmemb, size_t size) {
    return ready() ? added(next.calloc(nmemb, size), nmemb * size) : NULL;
}

EXPORTED void* memalign(size_t alignment, size_t size) {
    return ready() ? added(next.memalign(alignment, size), size) : NULL;
}

EXPORTED void* aligned_alloc(size_t alignment, size_t size) {
    return ready() ? added(next.aligned_alloc(alignment, size), size) : NULL;
}

EXPORTED int posix_memalign(void** memptr, size_t alignment, size_t size) {
    const int error = ready() ? next.posix_memalign(memptr, alignment, size) : ENOMEM;
    if (error == 0) added(*memptr, size);
    return error;
}

EXPORTED void* valloc(size_t size) { return ready() ? added(next.valloc(size), size) : NULL; }

EXPORTED void* pvalloc(size_t size) {
    const size_t page = (size_t)getpagesize();
    return ready() ? added(next.pvalloc(size), (size + page - 1) / page * page) : NULL;
}

/* A program that asks may use the slack. */
EXPORTED size_t malloc_usable_size(void* ptr) {
    const size_t size = ready() ? next.malloc_usable_size(ptr) : 0;
    if (blocks_remove((uintptr_t)ptr, false) != 0) added(ptr, size);
    return size;
}

EXPORTED void* realloc(void* ptr, size_t size) {
    if (!ready()) return NULL;
    const uintptr_t old = (uintptr_t)ptr;
    /* First, since another thread may get the address as soon as the block has moved. */
    const size_t old_size = blocks_remove(old, old >= first_break);
    void* block = next.realloc(ptr, size);
    if (block == NULL && size != 0) {
        added((void*)old, old_size);
        return NULL;
    }
    added(block, size);
    tell(old, (uintptr_t)block == old ? size : 0, old_size, clshim_heap_realloc,
         __builtin_return_address(0));
    return block;
}

EXPORTED void free(void* ptr) {
    if (ptr == NULL || !ready()) return;
    const uintptr_t block = (uintptr_t)ptr;
    tell(block, 0, blocks_remove(block, block >= first_break), clshim_heap_free,
         __builtin_return_address(0));
    next.free(ptr);
}

EXPORTED int munmap(void* addr, size_t len) {
    if (!ready()) return -1;
    tell((uintptr_t)addr, 0, len, clshim_heap_munmap, __builtin_return_address(0));
    return next.munmap(addr, len);
}

EXPORTED bool clshim_heap_find(uintptr_t address, struct clshim_heap_block* block) {
    return blocks_find(address, block) && (!block->freed || address < (uintptr_t)sbrk(0));
}

EXPORTED void clshim_heap_listen(clshim_heap_listener* listener) { listening = listener; }
