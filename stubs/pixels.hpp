#pragma once

#include <array>
#include <cstddef>

#include "core/api/opencl.hpp"

namespace clshim::stubs {

using Pixel = std::array<std::byte, sizeof(cl_float4)>;

// The element that write_image would store for clEnqueueFillImage's colour, and zeros after it.
Pixel encode_pixel(const cl_image_format& format, const void* fill_color);

} // namespace clshim::stubs
