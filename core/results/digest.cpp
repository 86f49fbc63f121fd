#include "core/results/digest.hpp"

#include <xxhash.h>

namespace clshim::results {

Digest digest_of(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return {hash.low64, hash.high64};
}

Content Content::of(std::string_view bytes) {
    Content content{bytes.size()};
    for (std::size_t at = 0; at < bytes.size(); at += chunk_size)
        content.chunks.push_back(digest_of(bytes.substr(at, chunk_size)));
    return content;
}

Digest Content::digest() const { return digest_of(encoded(*this)); }

} // namespace clshim::results
