// Clang's answers, kept on disk by content. Any failure here only makes a miss.
#pragma once

#include <optional>

#include "core/frontend/job.hpp"

namespace clshim::frontend {

// `key` is a content_hash. Nothing if one of the entry's files has changed.
std::optional<CacheEntry> find_cached(const std::string& key);
void store_cached(const CacheEntry& entry);

} // namespace clshim::frontend
