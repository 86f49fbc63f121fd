// Lists of property names and values.
#pragma once

#include <initializer_list>

#include "tracer/checks/verdict.hpp"

namespace clshim::checks {

// Each name is one of `known`, and comes once. Over a vendor an unknown name stops the checks with
// no finding, since it may change what the other arguments mean.
bool check_property_names(Verdict& verdict, const void* properties,
                          std::initializer_list<Word> known, cl_int code);

// `allowed` reads like "CL_TRUE or CL_FALSE".
[[gnu::cold]] bool refuse_property_value(Verdict& verdict, Word name, Word value,
                                         std::string_view allowed, cl_int code);

} // namespace clshim::checks
