// Lengths of the arrays and lists that calls point to.
#pragma once

#include <algorithm>

#include "core/api/description.hpp"

namespace clshim::api {

inline std::size_t length_of(const Param& param, const Word* args) {
    if (param.length_param != no_param) return args[param.length_param];
    return param.fixed_length != 0 ? param.fixed_length : 1;
}

// How many values a successful call put into an output.
inline std::size_t written_length(const Signature& signature, const Param& param,
                                  const Word* args) {
    const std::size_t capacity = length_of(param, args);
    if (param.related_param == no_param) return capacity;
    const Word count = args[param.related_param];
    const bool narrow = signature.params[param.related_param].type.size == sizeof(cl_uint);
    return std::min(capacity, narrow ? *from_word<cl_uint*>(count) : *from_word<size_t*>(count));
}

// Since OpenCL 2.1 a launch may have no work-items. It then only takes its turn in the queue.
inline bool is_empty_range(const std::size_t* global_size, cl_uint dimensions) {
    return global_size == nullptr || std::ranges::count(std::span(global_size, dimensions), 0) != 0;
}

// No real list is longer. One that seems to be has lost its terminator.
inline constexpr std::size_t max_list_length = 256;

// Calls `visit` with the index of each handle in a property list. Returns the list's length, with
// its terminator.
template <class Visit>
std::size_t visit_property_handles(const Word* list, std::size_t limit, Visit visit) {
    // Spelled out because the names differ between versions of the headers.
    constexpr Word mem_device_handle_list = 0x2051;
    constexpr Word semaphore_device_handle_list = 0x2053;
    constexpr Word svm_alloc_associated_device = 0x2078;
    constexpr Word mem_device_id_intel = 0x4219;

    std::size_t i = 0;
    for (; i + 1 < limit && list[i] != 0; ++i) {
        const Word key = list[i++];
        if (key == mem_device_handle_list || key == semaphore_device_handle_list) {
            for (; i + 1 < limit && list[i] != 0; ++i) visit(i);
        } else if (key == CL_CONTEXT_PLATFORM || key == svm_alloc_associated_device ||
                   key == mem_device_id_intel) {
            visit(i);
        }
    }
    return std::min(i + 1, limit);
}

// A property list with its terminator; empty for NULL.
inline std::span<const Word> property_list(const void* properties) {
    const auto* list = static_cast<const Word*>(properties);
    if (list == nullptr) return {};
    return {list, visit_property_handles(list, max_list_length, [](std::size_t) {})};
}

// Null if a list of pairs lacks the key.
inline const Word* find_property(std::span<const Word> list, Word key) {
    for (std::size_t i = 0; i + 1 < list.size(); i += 2) {
        if (list[i] == key) return &list[i + 1];
    }
    return nullptr;
}

// A partition scheme with its values and terminators; empty for NULL.
inline std::span<const Word> partition_list(const void* properties) {
    const auto* list = static_cast<const Word*>(properties);
    if (list == nullptr) return {};
    if (list[0] == 0) return {list, 1};
    const bool by_names = list[0] == CL_DEVICE_PARTITION_BY_NAMES_EXT;
    const bool by_counts =
        list[0] == CL_DEVICE_PARTITION_BY_COUNTS || list[0] == CL_DEVICE_PARTITION_BY_COUNTS_EXT;
    const Word end = by_names ? ~Word{0} : 0;
    std::size_t i = 1;
    while ((by_names || by_counts) && i < max_list_length && list[i] != end) ++i;
    return {list, i + 2};
}

} // namespace clshim::api
