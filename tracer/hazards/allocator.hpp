// What the allocator knows of host memory, from libclshim-heap.so or from AddressSanitizer.
#pragma once

#include "tracer/hazards/area.hpp"

namespace clshim::hazards {

// Set once, while the pipeline is assembled.
inline constinit bool deep_checks = false;

struct Block {
    Word start;
    std::size_t size;
    bool freed;
};

// `by` names free, realloc or munmap.
using FreeListener = void (*)(const Area& freed, Origin by);

// False if the process has neither. The listener hears of what an Interest covers, and maybe more.
bool connect_allocator(FreeListener listener);

// The heap block, or with AddressSanitizer also the variable, that holds this address.
std::optional<Block> block_at(Word address);
// The first byte that AddressSanitizer forbids, or 0.
Word first_poisoned(const Area& area);

// While it lasts, the listener hears when this memory is freed. Under the model's lock.
class Interest {
public:
    explicit Interest(const Area& area);
    Interest(const Interest&) = delete;
    Interest& operator=(const Interest&) = delete;
    ~Interest();

private:
    Word block_ = 0;
};

// A digest of the bytes, or of even samples if there are more than `most`. Nothing if they cannot
// be read.
std::optional<Word> digest_of(const Area& area, Word most);

} // namespace clshim::hazards
