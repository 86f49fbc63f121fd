// Pieces of messages. A slip is a guess at what the programmer did; it starts with "; ", or is
// empty.
#pragma once

#include <string>

#include "core/api/enums.hpp"
#include "core/model/objects.hpp"

namespace clshim::checks {

// For a size that is a negative number to a signed type.
std::string negative_slip(std::size_t size);
// For a size that is the other one times the size of a common element.
std::string elements_slip(std::size_t larger, std::size_t smaller);

// "{16, 16, 1}"
std::string sizes_text(const std::size_t* sizes, std::size_t count = 3);

// "{CL_RGBA, CL_FLOAT}"
std::string format_text(const cl_image_format& format);

// "argument 1 (int n) of scale", with as much as is known.
std::string argument_text(const Kernel& kernel, std::size_t index);

inline std::string mem_flags_text(cl_mem_flags flags) {
    return api::bits_text(flags, api::Group::cl_mem_flags);
}

} // namespace clshim::checks
