#include "tracer/checks/wording.hpp"

#include <bit>

#include <fmt/core.h>

#include "core/support/text.hpp"

namespace clshim::checks {

std::string negative_slip(std::size_t size) {
    // An int that went through an unsigned int on its way is not sign-extended.
    constexpr std::size_t small_negative_int = 0xFFFF0000;
    const std::int64_t value = size >> 32 == 0 && size >= small_negative_int
                                   ? static_cast<std::int32_t>(size)
                                   : static_cast<std::int64_t>(size);
    if (value >= 0) return "";
    return fmt::format("; {} is {} as a signed number, which suggests a negative int", size, value);
}

std::string elements_slip(std::size_t larger, std::size_t smaller) {
    constexpr std::size_t largest_common_element = 16;
    const std::size_t ratio = smaller != 0 && larger % smaller == 0 ? larger / smaller : 0;
    if (ratio < 2 || ratio > largest_common_element || !std::has_single_bit(ratio)) return "";
    return fmt::format("; the factor of {} suggests a count of elements in place of bytes, or the "
                       "size of another type",
                       ratio);
}

std::string sizes_text(const std::size_t* sizes, std::size_t count) {
    std::string text = "{";
    for (std::size_t i = 0; i < count; ++i)
        text += fmt::format("{}{}", i > 0 ? ", " : "", sizes[i]);
    return text + '}';
}

std::string format_text(const cl_image_format& format) {
    return fmt::format("{{{}, {}}}", api::enum_text(format.image_channel_order),
                       api::enum_text(format.image_channel_data_type));
}

std::string argument_text(const Kernel& kernel, std::size_t index) {
    std::string declaration;
    if (kernel.info != nullptr) {
        const frontend::Parameter& parameter = kernel.info->parameters[index];
        const bool local = parameter.takes == frontend::Parameter::Takes::local;
        declaration =
            fmt::format(" ({}{} {})", local ? "__local " : "", parameter.type_name, parameter.name);
    }
    return printable(fmt::format("argument {}{} of {}", index, declaration, kernel.function_name));
}

} // namespace clshim::checks
