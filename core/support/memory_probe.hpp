#pragma once

#include <cstddef>
#include <cstdint>

namespace clshim {

bool pages_readable(const void* start, std::size_t size);

// Whether clshim can read an argument without crashing where the driver would have returned an
// error. The first byte is taken on trust, as any driver takes it; the size is what may be wrong.
inline bool readable(const void* start, std::size_t size) {
    constexpr std::size_t smallest_page = 4096;
    const auto address = reinterpret_cast<std::uintptr_t>(start);
    if (address < smallest_page) return false;
    return size <= smallest_page - address % smallest_page || pages_readable(start, size);
}

} // namespace clshim
