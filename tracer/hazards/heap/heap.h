/* What libclshim-heap.so tells libclshim.so about the program's heap. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct clshim_heap_block {
    uintptr_t start;
    size_t size; /* As the program asked for it. */
    bool freed;
};

enum clshim_heap_way { clshim_heap_free, clshim_heap_realloc, clshim_heap_munmap };

/* The program gives up `size` bytes at `start`, which are all or the end of `block`. */
typedef void clshim_heap_listener(uintptr_t block, uintptr_t start, size_t size,
                                  enum clshim_heap_way way, const void* caller);

/* The live block that holds this address, or else a freed one that began there. */
bool clshim_heap_find(uintptr_t address, struct clshim_heap_block* block);
void clshim_heap_listen(clshim_heap_listener* listener);

#ifdef __cplusplus
}
#endif
