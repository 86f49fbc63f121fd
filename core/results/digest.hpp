// Everything in a capture is named by its content.
#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>
#include <unordered_map>

#include "core/support/fields.hpp"

namespace clshim::results {

struct Digest {
    std::uint64_t low = 0;
    std::uint64_t high = 0;

    bool operator==(const Digest&) const = default;
    explicit operator bool() const { return *this != Digest{}; }
};
inline auto fields(Digest& d) { return std::tie(d.low, d.high); }

struct DigestHash {
    std::size_t operator()(const Digest& digest) const { return digest.low; }
};
template <class T>
using ByDigest = std::unordered_map<Digest, T, DigestHash>;

Digest digest_of(std::string_view bytes);

template <class... Values>
std::string encoded(const Values&... values) {
    RecordWriter writer;
    (writer.put(values), ...);
    return std::move(writer.bytes);
}

// The bytes of a memory object, in chunks, so that large ones that differ little share the rest.
struct Content {
    static constexpr std::size_t chunk_size = std::size_t{256} << 10;

    std::uint64_t size = 0;
    std::vector<Digest> chunks;

    static Content of(std::string_view bytes);
    Digest digest() const;
};
inline auto fields(Content& c) { return std::tie(c.size, c.chunks); }

} // namespace clshim::results
