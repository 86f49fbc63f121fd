// A whole call as one line, without its newline. The log and clshim show both print with these.
#pragma once

#include "tracer/format/values.hpp"

namespace clshim::format {

// clCreateBuffer(context#1, CL_MEM_READ_WRITE, size=80, host_ptr=NULL) = buffer#1 CL_SUCCESS  1.2us
void print_text(Line& line, const Call& call, const Style& style = {},
                std::string_view if_unfinished = " never returned");

// The members "call", "args", "status" and "result", for the caller to put in an object.
void print_json_members(Line& line, const Call& call, const Style& style = {.json = true});

} // namespace clshim::format
