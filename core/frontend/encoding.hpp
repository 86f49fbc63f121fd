// The front end's records as bytes: marked, versioned, sized and checksummed.
#pragma once

#include <optional>

#include "core/frontend/job.hpp"

namespace clshim::frontend {

// These take a Job, Reply, CacheEntry or ProgramBinary.
template <class Record>
std::string encode(const Record& record);
// Nothing if the bytes are damaged, or of another version.
template <class Record>
std::optional<Record> decode(std::string_view bytes);

// Whether `bytes` holds as much as its start announces.
bool is_whole_record(std::string_view bytes);

// 32 hexadecimal digits.
std::string content_hash(std::string_view bytes);

} // namespace clshim::frontend
