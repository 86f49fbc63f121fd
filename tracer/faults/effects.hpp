// What a fault does to its call, and to later ones.
#pragma once

#include "core/pipeline/pipeline.hpp"

namespace clshim::faults {

// These take the place of call.proceed(). `cause` goes into the trace.
void fail_call(Invocation& call, cl_int code, std::string_view cause);
void fail_command(Invocation& call, cl_int code, std::string_view cause);

// The stages that show failed builds and commands to the calls that ask about them.
void add_aftermath(Pipeline& pipeline);
void limit_memory(Pipeline& pipeline, std::size_t limit);

} // namespace clshim::faults
