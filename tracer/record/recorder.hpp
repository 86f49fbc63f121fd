// The binary trace and the readable log.
#pragma once

#include "core/pipeline/pipeline.hpp"
#include "core/settings/settings.hpp"
#include "core/support/output.hpp"
#include "tracer/format/call.hpp"
#include "tracer/format/layout.hpp"

namespace clshim::record {

// Each returns whether the settings ask for it, and throws Error if its output cannot be written.
bool install_trace(Pipeline& pipeline, const Settings& settings);
bool install_log(Pipeline& pipeline, const Settings& settings);
// Comes before anything whose own exit action writes notes.
void seal_at_exit(Pipeline& pipeline);

// For a stage: lets the call go on, and then shows it to `use` as a trace would hold it.
void proceed_and_decode(Invocation& call, void (*use)(const format::Call&));

// Adds a note at this thread's place in the trace, if there is one. Inside a call, it belongs to
// that call.
void note(format::NoteKind kind, std::string_view payload);
bool is_tracing();
// As the trace has it, and mostly without a system call.
std::uint32_t thread_id();

// For lines other than calls. Null if this process writes no log.
const TextOutput* readable_log();

} // namespace clshim::record
