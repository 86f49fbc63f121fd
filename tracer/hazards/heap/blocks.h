/* A table of heap blocks by address. It takes no lock, so threads and fork cannot upset it. */
#pragma once

#include "heap.h"

void blocks_add(uintptr_t start, size_t size);
/* Returns the block's size, or 0 if it was not in the table. `remember` keeps it as freed. */
size_t blocks_remove(uintptr_t start, bool remember);
bool blocks_find(uintptr_t address, struct clshim_heap_block* block);
