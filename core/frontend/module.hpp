// What a compiler found out about a program.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/api/opencl.hpp"

namespace clshim::frontend {

// Findings rest on `yes` and `no` alone. `yes` means that the code holds such an access; a branch
// may still skip it, and a read may follow the kernel's own write.
enum class Use : std::uint8_t { no, maybe, yes };

struct Parameter {
    enum class Takes : std::uint8_t { value, buffer, local, image, pipe, sampler, queue };

    std::string name;
    std::string type_name; // As CL_KERNEL_ARG_TYPE_NAME gives it.
    Takes takes = Takes::value;
    cl_kernel_arg_address_qualifier address_qualifier = CL_KERNEL_ARG_ADDRESS_PRIVATE;
    cl_kernel_arg_access_qualifier access_qualifier = CL_KERNEL_ARG_ACCESS_NONE;
    cl_kernel_arg_type_qualifier type_qualifier = CL_KERNEL_ARG_TYPE_NONE;
    std::size_t size = 0;              // The arg_size that a value needs.
    cl_mem_object_type image_type = 0; // For an image.
    Use reads = Use::maybe;
    Use writes = Use::maybe;
    std::vector<std::size_t> padding; // The offsets in a value at which it holds nothing.
};

struct KernelInfo {
    std::string name;
    std::string attributes; // As CL_KERNEL_ATTRIBUTES gives them.
    std::vector<Parameter> parameters;
    std::array<std::size_t, 3> required_group_size{}; // Zeros if there is none.
    std::size_t local_memory = 0;                     // Of its own __local variables.
    std::size_t private_memory = 0;
    bool uniform_groups = true; // The global size must be a multiple of the local size.
};

struct Module {
    cl_program_binary_type type = CL_PROGRAM_BINARY_TYPE_NONE;
    std::vector<KernelInfo> kernels; // In source order.
    std::vector<std::string> defined;
    std::vector<std::string> undefined;
    std::vector<std::string> weak; // Defined, but other units may define them too.
    // "file:line" of a function's definition, or of an undefined symbol's first use.
    std::map<std::string, std::string> locations;
    bool argument_info = false; // Whether it was compiled with -cl-kernel-arg-info.
    std::size_t global_variable_size = 0;
    // Of the source, every file that it includes and the options; not of the device or of paths.
    std::string digest;
    bool prints = false; // Some function calls printf.

    const KernelInfo* find_kernel(std::string_view name) const;
};

// The name that the source gives a symbol, which for an overloaded function is mangled.
std::string_view source_name(std::string_view symbol);

} // namespace clshim::frontend
