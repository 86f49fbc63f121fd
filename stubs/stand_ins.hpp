// A unit test's functions in the place of kernels, and its record of launches.
#pragma once

#include <functional>
#include <string>

#include "core/model/objects.hpp"

#define CLSHIM_INSIDE_LIBRARY
#include "stubs/include/clshim/testing.h"

namespace clshim::stubs::stand_ins {

// After any other handler of launches, which then gets the kernels that have no stand-in.
void install();

// Forgets the stand-ins and the launches. Launches are recorded from now on, or not.
void reset(bool recording);
void set(const std::string& kernel, clshim_stand_in function, void* user_data);
bool has(const Kernel& kernel);
void for_each_launch(const std::function<void(const clshim_launch&)>& visit);

} // namespace clshim::stubs::stand_ins
