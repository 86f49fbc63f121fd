#include "tracer/checks/kernel_limits.hpp"

#include <algorithm>

#include "core/api/enums.hpp"
#include "core/support/text.hpp"
#include "tracer/checks/wording.hpp"

namespace clshim::checks {

constexpr Rule kernel_arguments_over_limit{
    "kernel-arguments-over-limit", "CL_OUT_OF_RESOURCES",
    "was given a kernel with too many arguments of one kind",
    "A device limits a kernel's samplers, its __constant pointers and its images of each access. "
    "Only parameters are counted here; a driver may also count what the source declares."};
constexpr Rule constant_buffer_over_limit{
    "constant-buffer-over-limit", "CL_OUT_OF_RESOURCES",
    "was given too large a buffer for a __constant parameter",
    "The whole buffer has to fit CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, which is often 64 KiB, "
    "however little of it the kernel reads."};

namespace {

// The query that limits parameters of this kind, or 0.
cl_device_info count_limit_of(const frontend::Parameter& parameter) {
    if (!is_limited(parameter)) return 0;
    if (parameter.takes == frontend::Parameter::Takes::sampler) return CL_DEVICE_MAX_SAMPLERS;
    if (parameter.takes != frontend::Parameter::Takes::image) return CL_DEVICE_MAX_CONSTANT_ARGS;
    switch (parameter.access_qualifier) {
    case CL_KERNEL_ARG_ACCESS_WRITE_ONLY: return CL_DEVICE_MAX_WRITE_IMAGE_ARGS;
    case CL_KERNEL_ARG_ACCESS_READ_WRITE: return CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS;
    default: return CL_DEVICE_MAX_READ_IMAGE_ARGS;
    }
}

bool check_argument_count(Verdict& v, const Kernel& kernel, const Device& device,
                          cl_device_info query) {
    const auto& parameters = kernel.info->parameters;
    const cl_ulong limit = device.info->number(query);
    // A device without the feature is its compiler's concern.
    if (limit == 0 || parameters.size() <= limit) return true;
    const cl_ulong count = std::ranges::count(parameters, query, count_limit_of);
    return count <= limit ||
           v.refuse(Charge(kernel_arguments_over_limit).on(kernel), "{} has {}, and {} is {}",
                    "merge some of them, or split the kernel", printable(kernel.function_name),
                    count, api::enum_text(query), limit);
}

bool check_constant_buffer(Verdict& v, const Kernel& kernel, const Device& device,
                           std::size_t index) {
    const Object* object = kernel.arguments[index].object();
    if (object == nullptr || object->kind != api::Kind::mem || !object->described) return true;
    const std::size_t size = static_cast<const Mem*>(object)->size;
    const cl_ulong limit = device.info->number(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    return size <= limit || limit == 0 ||
           v.refuse(Charge(constant_buffer_over_limit).on(*object),
                    "{} is {} of {} bytes, and CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE is {}",
                    "declare the parameter as const __global, or pass a sub-buffer",
                    argument_text(kernel, index), object->label(), size, limit);
}

} // namespace

bool check_kernel_limits(Verdict& v, const Kernel& kernel, const Device& device) {
    for (const cl_device_info query :
         {CL_DEVICE_MAX_SAMPLERS, CL_DEVICE_MAX_CONSTANT_ARGS, CL_DEVICE_MAX_READ_IMAGE_ARGS,
          CL_DEVICE_MAX_WRITE_IMAGE_ARGS, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS}) {
        if (!check_argument_count(v, kernel, device, query)) return false;
    }
    const auto& parameters = kernel.info->parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        if (count_limit_of(parameters[i]) == CL_DEVICE_MAX_CONSTANT_ARGS &&
            !check_constant_buffer(v, kernel, device, i))
            return false;
    }
    return true;
}

} // namespace clshim::checks
