// Answers to queries, as bytes and as the text that stands for them in a profile file.
#pragma once

#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/api/description.hpp"

namespace clshim::profile {

inline constexpr std::size_t longest_value = 32 << 10;

template <class T>
std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

template <class T>
std::vector<T> array_of(std::string_view bytes) {
    std::vector<T> values(bytes.size() / sizeof(T));
    if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
    return values;
}

// Whether the answer describes a device or platform, rather than one object or process.
bool belongs_in_profile(const api::Query& query);
// Null unless it belongs in a profile.
const api::Query* find_profile_query(std::string_view name);

// Lower-case words joined by hyphens: "nvidia-h200" for "NVIDIA H200".
std::string name_from(std::string_view device_name);
bool is_word_character(char c);

// Whether a list that spaces separate, such as a device's extensions, has this name.
bool has_name(std::string_view list, std::string_view name);
// What a text such as "OpenCL 1.2 CUDA" says after the prefix "OpenCL "; 0 if it has another form.
cl_version version_after(std::string_view prefix, std::string_view text);
// The items of a list, which spaces, commas or bars separate.
std::vector<std::string_view> list_items(std::string_view text);
// Decimal or hexadecimal, with an optional KiB, MiB, GiB or TiB. Throws Error with the cause alone.
cl_ulong parse_number(std::string_view text);
// Throws Error with the cause alone.
std::string parse_value(const api::Query& query, std::string_view text);
std::string value_text(const api::Query& query, std::string_view bytes);

} // namespace clshim::profile
