// A run in Chrome's trace event format, which Perfetto opens.
#pragma once

#include "tracer/read/listing.hpp"

namespace clshim::report {

void export_timeline(read::Run& run, const read::Choices& choices, const read::Sink& sink);

} // namespace clshim::report
