// Where the settings send a process's trace, and how much of it is kept.
#pragma once

#include "core/settings/settings.hpp"

namespace clshim::record {

// A launcher that reads the trace gives its processes a spool directory. Each puts its trace there,
// or a link to it. While the spool holds this file, the launcher also writes the log.
inline constexpr std::string_view spool_is_logged = "/logged";

struct Storage {
    std::string directory; // Empty for no trace.
    std::string linked_in; // A second directory, or none.
    std::size_t max_size = 0;
};

// These throw Error.
Storage storage_for(const Settings& settings);
// In bytes; 0 for no limit.
std::size_t max_size(const Settings& settings);

// It does not on another host, or once the launcher has ended.
bool launcher_writes_log(const Settings& settings);

} // namespace clshim::record
