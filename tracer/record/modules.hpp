#pragma once

#include "tracer/record/thread_writer.hpp"

namespace clshim::record {

// Tells the writer which file holds this call site, and notes each file in the trace once, so that
// readers can turn sites into source lines.
void note_module_of(Word site, ThreadWriter& writer);

} // namespace clshim::record
