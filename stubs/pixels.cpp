// OpenCL C: "Conversion Rules".
#include "stubs/pixels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <string_view>

#include <CL/cl_half.h>

#include "core/model/image_layout.hpp"

namespace clshim::stubs {
namespace {

// Red, green, blue and alpha: the bits of floats or integers, as the channel type has it.
using Color = std::array<cl_uint, 4>;

// The components in the order in which they lie in memory.
std::string_view stored_components(cl_channel_order order) {
    switch (order) {
    case CL_A: return "a";
    case CL_RA: return "ra";
    case CL_Rx: return "r";
    case CL_RGx: return "rg";
    case CL_RGBx:
    case CL_sRGBx: return "rgb";
    case CL_BGRA:
    case CL_sBGRA: return "bgra";
    case CL_ARGB: return "argb";
    case CL_ABGR: return "abgr";
    default: return std::string_view("rgba").substr(0, channel_count(order));
    }
}

cl_uint normalized(cl_uint bits, float lowest, float scale) {
    const auto component = std::bit_cast<float>(bits);
    if (std::isnan(component)) return 0;
    return static_cast<cl_uint>(std::lrint(std::clamp(component, lowest, 1.0F) * scale));
}

cl_uint to_srgb(cl_uint bits) {
    const double linear = std::bit_cast<float>(bits);
    const double curved =
        linear < 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
    return std::bit_cast<cl_uint>(static_cast<float>(curved));
}

cl_uint encode_channel(cl_channel_type type, cl_uint bits) {
    const auto integer = static_cast<cl_int>(bits);
    switch (type) {
    case CL_SNORM_INT8: return normalized(bits, -1, CL_CHAR_MAX);
    case CL_SNORM_INT16: return normalized(bits, -1, CL_SHRT_MAX);
    case CL_UNORM_INT8: return normalized(bits, 0, CL_UCHAR_MAX);
    case CL_UNORM_INT16: return normalized(bits, 0, CL_USHRT_MAX);
    case CL_SIGNED_INT8: return std::clamp(integer, CL_CHAR_MIN, CL_CHAR_MAX);
    case CL_SIGNED_INT16: return std::clamp(integer, CL_SHRT_MIN, CL_SHRT_MAX);
    case CL_UNSIGNED_INT8: return std::min<cl_uint>(bits, CL_UCHAR_MAX);
    case CL_UNSIGNED_INT16: return std::min<cl_uint>(bits, CL_USHRT_MAX);
    case CL_HALF_FLOAT: return cl_half_from_float(std::bit_cast<float>(bits), CL_HALF_RTE);
    default: return bits;
    }
}

// The bits of each component in a packed type, where red is the highest; zeros for other types.
Color packed_widths(cl_channel_type type) {
    switch (type) {
    case CL_UNORM_SHORT_565: return {5, 6, 5, 0};
    case CL_UNORM_SHORT_555: return {5, 5, 5, 0};
    case CL_UNORM_INT_101010: return {10, 10, 10, 0};
    case CL_UNORM_INT_101010_2: return {10, 10, 10, 2};
    default: return {};
    }
}

} // namespace

Pixel encode_pixel(const cl_image_format& format, const void* fill_color) {
    const auto [order, type] = format;
    Color color{};
    std::memcpy(color.data(), fill_color, order == CL_DEPTH ? sizeof(cl_float) : sizeof color);
    if (order == CL_sRGB || order == CL_sRGBx || order == CL_sRGBA || order == CL_sBGRA)
        std::transform(color.begin(), color.begin() + 3, color.begin(), to_srgb);

    Pixel pixel{};
    if (const Color widths = packed_widths(type); widths[0] != 0) {
        cl_uint packed = 0;
        for (std::size_t i = 0; i < color.size(); ++i) {
            const auto scale = static_cast<float>((1U << widths[i]) - 1);
            packed = packed << widths[i] | normalized(color[i], 0, scale);
        }
        std::memcpy(pixel.data(), &packed, sizeof packed);
        return pixel;
    }
    const std::size_t channel_size = element_size({CL_R, type});
    std::byte* next = pixel.data();
    for (const char component : stored_components(order)) {
        const cl_uint bits = encode_channel(type, color[std::string_view("rgba").find(component)]);
        std::memcpy(next, &bits, channel_size);
        next += channel_size;
    }
    return pixel;
}

} // namespace clshim::stubs
