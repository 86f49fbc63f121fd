#include "core/profile/values.hpp"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <functional>
#include <limits>

#include "core/api/enums.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace clshim::profile {
namespace {

using api::Meaning;

constexpr std::array<std::string_view, 5> size_units{"", "KiB", "MiB", "GiB", "TiB"};

bool starts_with_digit(std::string_view text) {
    return !text.empty() && text[0] >= '0' && text[0] <= '9';
}

cl_ulong parse_enumerator(api::Group group, std::string_view word) {
    if (starts_with_digit(word)) return parse_number(word);
    if (word == "CL_NONE") return 0;
    if (const auto value = api::find_value(group, word)) return static_cast<cl_ulong>(*value);
    std::vector<std::string_view> names;
    for (const api::Enumerator& member : api::enum_group(group).members)
        names.push_back(member.name);
    throw Error("'{}' is not one of its values{}", word, suggestion(word, names));
}

cl_ulong parse_boolean(std::string_view text) {
    const std::string word = lowercase(text);
    if (word == "cl_true" || word == "true" || word == "yes" || word == "1") return CL_TRUE;
    if (word == "cl_false" || word == "false" || word == "no" || word == "0") return CL_FALSE;
    throw Error("'{}' is neither CL_TRUE nor CL_FALSE", text);
}

cl_ulong parse_version(std::string_view text) {
    const auto parts = split(text, ".");
    if (parts.size() == 1) return parse_number(text);
    if (parts.size() != 2 && parts.size() != 3)
        throw Error("'{}' is not a version such as 3.0.0", text);
    return CL_MAKE_VERSION(parse_number(parts[0]), parse_number(parts[1]),
                           parts.size() == 3 ? parse_number(parts[2]) : 0);
}

cl_ulong parse_scalar(const api::Type& type, std::string_view text) {
    switch (type.meaning) {
    case Meaning::boolean: return parse_boolean(text);
    case Meaning::version: return parse_version(text);
    case Meaning::enumeration: return parse_enumerator(type.group, text);
    case Meaning::bits: {
        cl_ulong bits = 0;
        for (const auto word : list_items(text)) bits |= parse_enumerator(type.group, word);
        return bits;
    }
    default: return parse_number(text);
    }
}

std::string parse_element(const api::Type& type, std::string_view text) {
    const cl_ulong value = parse_scalar(type, text);
    if (type.size < sizeof value && value >> (8 * type.size) != 0)
        throw Error("{} does not fit in {} bits", text, 8 * type.size);
    return {reinterpret_cast<const char*>(&value), type.size};
}

std::string parse_name_version(std::string_view item) {
    const auto colon = item.rfind(':');
    const auto name = item.substr(0, colon);
    if (name.size() >= CL_NAME_VERSION_MAX_NAME_SIZE) throw Error("'{}' is too long a name", name);
    if (std::ranges::any_of(name, [](unsigned char c) { return c < ' ' || c > '~'; }))
        throw Error("'{}' is not a name in ASCII", name);
    cl_name_version entry{CL_MAKE_VERSION(name.starts_with("__opencl_c") ? 3U : 1U, 0, 0), {}};
    if (colon != std::string_view::npos)
        entry.version = static_cast<cl_version>(parse_version(item.substr(colon + 1)));
    name.copy(entry.name, name.size());
    return bytes_of(std::vector{entry});
}

std::string parse_extensions(std::string_view text) {
    std::string names;
    for (const auto name : list_items(text)) {
        if (name.size() >= CL_NAME_VERSION_MAX_NAME_SIZE || name.find_first_of(": ") < name.size())
            throw Error("'{}' is not the name of an extension", name);
        names.append(names.empty() ? "" : " ") += name;
    }
    return names + '\0';
}

std::string parse_identifier(const api::Query& query, std::string_view text) {
    const std::size_t size =
        query.value == CL_DEVICE_LUID_KHR ? CL_LUID_SIZE_KHR : CL_UUID_SIZE_KHR;
    std::string digits(text);
    std::erase(digits, '-');
    if (digits.size() != 2 * size) throw Error("'{}' is not {} hexadecimal digits", text, 2 * size);
    std::string bytes;
    for (std::size_t i = 0; i < digits.size(); i += 2)
        bytes += static_cast<char>(parse_number("0x" + digits.substr(i, 2)));
    return bytes;
}

std::string version_text(cl_ulong packed) {
    return fmt::format("{}.{}.{}", CL_VERSION_MAJOR(packed), CL_VERSION_MINOR(packed),
                       CL_VERSION_PATCH(packed));
}

std::string number_text(const api::Query& query, cl_ulong value) {
    if (query.name.find("_ID") != std::string_view::npos && value > 0xFF)
        return fmt::format("{:#x}", value);
    const bool counts_bytes = query.name.ends_with("_SIZE") &&
                              query.name.find("IMAGE") == std::string_view::npos &&
                              query.name.find("WORK") == std::string_view::npos;
    std::size_t unit = 0;
    for (; counts_bytes && value != 0 && value % 1024 == 0 && unit + 1 < size_units.size(); ++unit)
        value /= 1024;
    return fmt::format("{}{}{}", value, unit > 0 ? " " : "", size_units[unit]);
}

std::string element_text(const api::Query& query, std::string_view bytes) {
    if (query.type.meaning == Meaning::name_version) {
        const auto entry = array_of<cl_name_version>(bytes).front();
        const std::string_view name(entry.name, strnlen(entry.name, sizeof entry.name));
        return fmt::format("{}:{}", name, version_text(entry.version));
    }
    cl_ulong value = 0;
    std::memcpy(&value, bytes.data(), bytes.size());
    switch (query.type.meaning) {
    case Meaning::boolean: return value != 0 ? "CL_TRUE" : "CL_FALSE";
    case Meaning::version: return version_text(value);
    case Meaning::bytes: return fmt::format("{:02x}", value);
    case Meaning::enumeration:
        return api::enum_text(static_cast<std::int64_t>(value), query.type.group);
    case Meaning::bits: {
        std::string spaced;
        const std::string text = api::bits_text(value, query.type.group);
        for (const auto name : split(text, "|")) spaced.append(spaced.empty() ? "" : " | ") += name;
        return spaced;
    }
    default: return number_text(query, value);
    }
}

} // namespace

bool belongs_in_profile(const api::Query& query) {
    return (query.owner == "device" || query.owner == "platform") &&
           query.type.meaning != Meaning::handle && query.value != CL_DEVICE_PARTITION_TYPE &&
           query.value != CL_DEVICE_REFERENCE_COUNT;
}

const api::Query* find_profile_query(std::string_view name) {
    const api::Query* query = api::find_query(name);
    return query != nullptr && belongs_in_profile(*query) ? query : nullptr;
}

bool is_word_character(char c) {
    return c == '_' || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
}

std::string name_from(std::string_view device_name) {
    std::string spaced = lowercase(device_name);
    std::ranges::replace_if(spaced, std::not_fn(is_word_character), ' ');
    std::string name;
    for (const auto word : split(spaced)) {
        if (word != "r" && word != "tm") name.append(name.empty() ? "" : "-") += word;
    }
    return name;
}

bool has_name(std::string_view list, std::string_view name) {
    for (auto at = list.find(name); at < list.size(); at = list.find(name, at + 1)) {
        const std::size_t end = at + name.size();
        if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' '))
            return true;
    }
    return false;
}

cl_version version_after(std::string_view prefix, std::string_view text) {
    if (!text.starts_with(prefix)) return 0;
    cl_uint major = 0;
    cl_uint minor = 0;
    const std::string rest(text.substr(prefix.size()));
    if (std::sscanf(rest.c_str(), "%3u.%3u", &major, &minor) != 2) return 0;
    return CL_MAKE_VERSION(major, minor, 0);
}

std::vector<std::string_view> list_items(std::string_view text) {
    std::vector<std::string_view> items;
    for (const auto word : split(text, " \t\r\n,|")) {
        // "OpenCL C" is the one name with a space in it.
        if (!items.empty() && items.back() == "OpenCL") {
            items.back() = {items.back().begin(), word.end()};
        } else {
            items.push_back(word);
        }
    }
    return items;
}

cl_ulong parse_number(std::string_view text) {
    const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    const auto digits = text.substr(hexadecimal ? 2 : 0);
    cl_ulong value = 0;
    const auto [end, error] =
        std::from_chars(digits.begin(), digits.end(), value, hexadecimal ? 16 : 10);
    const auto* unit = std::ranges::find(size_units, trim({end, digits.end()}));
    if (text.empty()) throw Error("the value is missing");
    if (error == std::errc::invalid_argument || unit == size_units.end())
        throw Error("'{}' is not a whole number such as 4096, 0x1000 or 4 KiB", text);
    const auto shift = 10 * (unit - size_units.begin());
    if (error != std::errc{} || value > std::numeric_limits<cl_ulong>::max() >> shift)
        throw Error("{} does not fit in 64 bits", text);
    return value << shift;
}

std::string parse_value(const api::Query& query, std::string_view text) {
    if (text.size() > longest_value) throw Error("it is longer than {} bytes", longest_value);
    if (query.value == CL_DEVICE_EXTENSIONS || query.value == CL_PLATFORM_EXTENSIONS)
        return parse_extensions(text);
    if (query.type.meaning == Meaning::text) return std::string(text) + '\0';
    if (query.type.meaning == Meaning::bytes) return parse_identifier(query, text);
    if (!query.array) return parse_element(query.type, text);
    std::string bytes;
    for (const auto item : list_items(text)) {
        bytes += query.type.meaning == Meaning::name_version ? parse_name_version(item)
                                                             : parse_element(query.type, item);
    }
    return bytes;
}

std::string value_text(const api::Query& query, std::string_view bytes) {
    if (query.type.meaning == Meaning::text) return std::string(bytes.substr(0, bytes.find('\0')));
    const char* separator = query.type.meaning == Meaning::bytes ? "" : " ";
    std::string text;
    for (std::size_t at = 0; at + query.type.size <= bytes.size(); at += query.type.size)
        text.append(at > 0 ? separator : "") +=
            element_text(query, bytes.substr(at, query.type.size));
    return text;
}

} // namespace clshim::profile
