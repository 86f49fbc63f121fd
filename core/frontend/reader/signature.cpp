#include "core/frontend/reader/signature.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include <fmt/format.h>

#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace clshim::frontend {
namespace {

using Takes = Parameter::Takes;

std::string_view text_at(llvm::Value node, unsigned index) {
    unsigned length = 0;
    const char* text = llvm::GetMDString(llvm::GetOperand(node, index), &length);
    return {text, length};
}

std::size_t number_at(llvm::Value node, unsigned index) {
    return llvm::ConstIntGetZExtValue(llvm::GetOperand(node, index));
}

// The metadata uses SPIR's numbers, whatever the target.
cl_kernel_arg_address_qualifier address_qualifier(std::size_t space) {
    switch (space) {
    case 0: return CL_KERNEL_ARG_ADDRESS_PRIVATE;
    case 2: return CL_KERNEL_ARG_ADDRESS_CONSTANT;
    case 3: return CL_KERNEL_ARG_ADDRESS_LOCAL;
    default: return CL_KERNEL_ARG_ADDRESS_GLOBAL;
    }
}

cl_kernel_arg_access_qualifier access_qualifier(std::string_view word) {
    if (word == "read_only") return CL_KERNEL_ARG_ACCESS_READ_ONLY;
    if (word == "write_only") return CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    return word == "read_write" ? CL_KERNEL_ARG_ACCESS_READ_WRITE : CL_KERNEL_ARG_ACCESS_NONE;
}

cl_kernel_arg_type_qualifier type_qualifier(std::string_view words) {
    cl_kernel_arg_type_qualifier bits = CL_KERNEL_ARG_TYPE_NONE;
    for (const std::string_view word : split(words)) {
        if (word == "const") bits |= CL_KERNEL_ARG_TYPE_CONST;
        if (word == "restrict") bits |= CL_KERNEL_ARG_TYPE_RESTRICT;
        if (word == "volatile") bits |= CL_KERNEL_ARG_TYPE_VOLATILE;
        if (word == "pipe") bits |= CL_KERNEL_ARG_TYPE_PIPE;
    }
    return bits;
}

cl_mem_object_type image_type(std::string_view type) {
    if (type.starts_with("image1d_array")) return CL_MEM_OBJECT_IMAGE1D_ARRAY;
    if (type.starts_with("image1d_buffer")) return CL_MEM_OBJECT_IMAGE1D_BUFFER;
    if (type.starts_with("image1d")) return CL_MEM_OBJECT_IMAGE1D;
    if (type.starts_with("image2d_array")) return CL_MEM_OBJECT_IMAGE2D_ARRAY;
    return type.starts_with("image2d") ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_IMAGE3D;
}

Takes what_it_takes(const Parameter& parameter, std::string_view base_type) {
    if ((parameter.type_qualifier & CL_KERNEL_ARG_TYPE_PIPE) != 0) return Takes::pipe;
    if (parameter.access_qualifier != CL_KERNEL_ARG_ACCESS_NONE) return Takes::image;
    if (parameter.address_qualifier == CL_KERNEL_ARG_ADDRESS_LOCAL) return Takes::local;
    if (parameter.address_qualifier != CL_KERNEL_ARG_ADDRESS_PRIVATE) return Takes::buffer;
    if (base_type == "sampler_t") return Takes::sampler;
    return base_type == "queue_t" ? Takes::queue : Takes::value;
}

// A structure is passed as a pointer, with its type in an attribute.
llvm::Type value_type(llvm::Value kernel, unsigned index) {
    for (const std::string_view name : {"byval", "byref"}) {
        const unsigned kind = llvm::GetEnumAttributeKindForName(name.data(), name.size());
        if (llvm::Handle attribute = llvm::GetEnumAttributeAtIndex(kernel, index + 1, kind))
            return llvm::GetTypeAttributeValue(attribute);
    }
    return llvm::TypeOf(llvm::GetParam(kernel, index));
}

// Of a union the IR shows one member alone, whose gaps another member may fill.
bool is_plain_structure(llvm::Type type) {
    if (llvm::GetTypeKind(type) != llvm::struct_type) return false;
    const char* name = llvm::GetStructName(type);
    return name != nullptr && std::string_view(name).starts_with("struct.");
}

void mark_data(const llvm::Unit& unit, llvm::Type type, std::span<char> is_data) {
    const int kind = llvm::GetTypeKind(type);
    if (is_plain_structure(type)) {
        for (unsigned i = 0; i < llvm::CountStructElementTypes(type); ++i) {
            mark_data(unit, llvm::StructGetTypeAtIndex(type, i),
                      is_data.subspan(unit.offset_of(type, i)));
        }
    } else if (kind == llvm::array_type || kind == llvm::vector_type) {
        llvm::Type element = llvm::GetElementType(type);
        const std::size_t size = unit.size_of(element);
        const unsigned count =
            kind == llvm::array_type ? llvm::GetArrayLength(type) : llvm::GetVectorSize(type);
        for (unsigned i = 0; size > 0 && i < count && (i + 1) * size <= is_data.size(); ++i)
            mark_data(unit, element, is_data.subspan(i * size));
    } else {
        std::ranges::fill(is_data.first(unit.size_of(type)), 1);
    }
}

std::vector<std::size_t> padding_of(const llvm::Unit& unit, llvm::Type type) {
    constexpr std::size_t beyond_any_device = 1 << 16;
    if (unit.size_of(type) > beyond_any_device) return {};
    std::vector<char> is_data(unit.size_of(type));
    mark_data(unit, type, is_data);
    std::vector<std::size_t> padding;
    for (std::size_t offset = 0; offset < is_data.size(); ++offset)
        if (is_data[offset] == 0) padding.push_back(offset);
    return padding;
}

Parameter read_parameter(const llvm::Unit& unit, llvm::Value kernel, unsigned index) {
    const auto text = [&](std::string_view list) {
        return text_at(unit.metadata(kernel, list), index);
    };
    Parameter parameter;
    parameter.name = text("kernel_arg_name");
    parameter.type_name = text("kernel_arg_type");
    parameter.address_qualifier =
        address_qualifier(number_at(unit.metadata(kernel, "kernel_arg_addr_space"), index));
    parameter.access_qualifier = access_qualifier(text("kernel_arg_access_qual"));
    parameter.type_qualifier = type_qualifier(text("kernel_arg_type_qual"));
    const std::string_view base_type = text("kernel_arg_base_type");
    parameter.takes = what_it_takes(parameter, base_type);
    if (parameter.takes == Takes::image) parameter.image_type = image_type(base_type);
    if (parameter.takes == Takes::value) {
        parameter.size = unit.size_of(value_type(kernel, index));
        parameter.padding = padding_of(unit, value_type(kernel, index));
    } else if (parameter.takes != Takes::local) {
        parameter.size = sizeof(cl_mem); // A handle has the host's size, on any device.
    }
    return parameter;
}

std::string hinted_type(llvm::Type type, bool is_signed) {
    switch (llvm::GetTypeKind(type)) {
    case llvm::vector_type:
        return hinted_type(llvm::GetElementType(type), is_signed) +
               std::to_string(llvm::GetVectorSize(type));
    case llvm::half_type: return "half";
    case llvm::float_type: return "float";
    case llvm::double_type: return "double";
    default:
        constexpr std::array names{"char", "short", "int", "long"};
        const auto rank = std::countr_zero(std::clamp(llvm::GetIntTypeWidth(type) / 8, 1U, 8U));
        return fmt::format("{}{}", is_signed ? "" : "u", names.at(static_cast<std::size_t>(rank)));
    }
}

std::string attribute_text(const llvm::Unit& unit, llvm::Value kernel) {
    std::vector<std::string> attributes;
    for (const std::string_view name :
         {"reqd_work_group_size", "work_group_size_hint", "intel_reqd_sub_group_size"}) {
        llvm::Value node = unit.metadata(kernel, name);
        if (node == nullptr) continue;
        std::vector<unsigned long long> sizes;
        for (llvm::Value size : llvm::operands(node))
            sizes.push_back(llvm::ConstIntGetZExtValue(size));
        attributes.push_back(fmt::format("{}({})", name, fmt::join(sizes, ",")));
    }
    if (llvm::Value hint = unit.metadata(kernel, "vec_type_hint")) {
        const llvm::Type type = llvm::TypeOf(llvm::GetOperand(hint, 0));
        attributes.push_back(
            fmt::format("vec_type_hint({})", hinted_type(type, number_at(hint, 1) != 0)));
    }
    return fmt::format("{}", fmt::join(attributes, " "));
}

} // namespace

bool is_kernel(const llvm::Unit& unit, llvm::Value function) {
    // Clang adds functions of its own that look like kernels: blocks, and since version 21 bodies.
    const std::string_view name = llvm::name_of(function);
    return llvm::IsDeclaration(function) == 0 && !name.starts_with("__clang_ocl_kern_imp_") &&
           unit.metadata(function, "kernel_arg_name") != nullptr &&
           name.find("_block_invoke") == std::string_view::npos;
}

KernelInfo read_signature(const llvm::Unit& unit, llvm::Value kernel) {
    KernelInfo info;
    info.name = llvm::name_of(kernel);
    info.attributes = attribute_text(unit, kernel);
    if (llvm::Value sizes = unit.metadata(kernel, "reqd_work_group_size"))
        info.required_group_size = {number_at(sizes, 0), number_at(sizes, 1), number_at(sizes, 2)};
    const unsigned count = llvm::CountParams(kernel);
    if (llvm::operands(unit.metadata(kernel, "kernel_arg_name")).size() != count)
        throw Error("kernel '{}' has a parameter that this target cannot pass", info.name);
    for (unsigned index = 0; index < count; ++index)
        info.parameters.push_back(read_parameter(unit, kernel, index));
    return info;
}

} // namespace clshim::frontend
