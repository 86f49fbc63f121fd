// Rewords clinfo's values for the parser of profile files, which then judges them.
#include <algorithm>
#include <cstdio>

#include <fmt/core.h>

#include "core/profile/clinfo.hpp"
#include "core/profile/values.hpp"
#include "core/support/text.hpp"

namespace clshim::profile {
namespace {

using Phrase = std::pair<std::string_view, std::string_view>;

constexpr Phrase clinfo_phrases[] = {
    {"none", "0"},
    {"default", "CL_DEVICE_TYPE_DEFAULT"},
    {"cpu", "CL_DEVICE_TYPE_CPU"},
    {"gpu", "CL_DEVICE_TYPE_GPU"},
    {"accelerator", "CL_DEVICE_TYPE_ACCELERATOR"},
    {"cl_device_type_accelrator", "CL_DEVICE_TYPE_ACCELERATOR"},
    {"custom", "CL_DEVICE_TYPE_CUSTOM"},
    {"read/write", "CL_READ_WRITE_CACHE"},
    {"read-only", "CL_READ_ONLY_CACHE"},
    {"read only", "CL_READ_ONLY_CACHE"},
    {"local", "CL_LOCAL"},
    {"scratchpad", "CL_LOCAL"},
    {"global", "CL_GLOBAL"},
    {"equally", "CL_DEVICE_PARTITION_EQUALLY"},
    {"by counts", "CL_DEVICE_PARTITION_BY_COUNTS"},
    {"by affinity domain", "CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN"},
    {"by names (intel)", ""},
    {"numa", "CL_DEVICE_AFFINITY_DOMAIN_NUMA"},
    {"l4 cache", "CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE"},
    {"l3 cache", "CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE"},
    {"l2 cache", "CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE"},
    {"l1 cache", "CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE"},
    {"next partitionable", "CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE"},
    {"next partitionalbe", "CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE"},
    {"relaxed", "CL_DEVICE_ATOMIC_ORDER_RELAXED"},
    {"acquire/release", "CL_DEVICE_ATOMIC_ORDER_ACQ_REL"},
    {"sequentially-consistent", "CL_DEVICE_ATOMIC_ORDER_SEQ_CST"},
    {"work-item scope", "CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM"},
    {"work-group scope", "CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP"},
    {"device scope", "CL_DEVICE_ATOMIC_SCOPE_DEVICE"},
    {"all-devices scope", "CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES"},
    {"supported", "CL_DEVICE_QUEUE_SUPPORTED"},
    {"replaceable default queue", "CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT"},
    {"dp4a", "1"},
    {"cl_device_feature_flag_dp4a_intel", "1"},
    {"dpas", "2"},
    {"cl_device_feature_flag_dpas_intel", "2"},
};

// A value from an extension, or one that clinfo itself had no name for.
bool is_foreign(std::string_view word) {
    constexpr std::array suffixes{"_INTEL", "_AMD", "_ARM", "_EXT", "_KHR", "_NV", "_QCOM"};
    return word.find('<') != std::string_view::npos || lowercase(word).starts_with("unknown") ||
           std::ranges::any_of(suffixes,
                               [&](const char* suffix) { return word.ends_with(suffix); });
}

std::string reworded_names(std::string_view text) {
    std::string names;
    for (const auto part : split(text, ",|")) {
        const auto phrase = trim(part);
        const auto* known = std::ranges::find(clinfo_phrases, lowercase(phrase), &Phrase::first);
        if (known == std::end(clinfo_phrases) && is_foreign(phrase)) continue;
        names.append(" ") += known == std::end(clinfo_phrases) ? phrase : known->second;
    }
    return std::string(trim(names));
}

// Drops remarks such as "(48KiB)" and "(1.0.0)".
std::string without_remarks(std::string_view text) {
    std::string rest;
    bool in_remark = false;
    for (const char c : text) {
        if (c == '(' || c == ')') {
            in_remark = c == '(';
        } else if (!in_remark) {
            rest += c;
        }
    }
    return std::string(trim(rest));
}

std::string reworded_number(std::string_view text) {
    std::string_view number = text;
    for (const std::string_view unit : {"MHz", "Mhz", "ns", "bytes", "bits", "pixels", "images"}) {
        if (number.ends_with(unit)) number = trim(number.substr(0, number.size() - unit.size()));
    }
    if (number.ends_with('h')) return fmt::format("0x{}", number.substr(0, number.size() - 1));
    return std::string(number);
}

// Plain output has "cl_khr_fp64   0x400000 (1.0.0)" on each line, and --raw "cl_khr_fp64:0x400000".
std::string reworded_versions(std::string_view text) {
    std::string items;
    const std::string words = without_remarks(text);
    for (const auto word : split(words)) {
        const bool is_version = word.starts_with("0x") || word == "0";
        items.append(is_version ? ":" : " ") += word;
    }
    return items;
}

std::optional<std::string> reworded_address(cl_uint query, std::string_view text) {
    const auto address = pci_address(text);
    if (!address) return std::nullopt;
    const auto [domain, bus, device, function] = *address;
    if (query == CL_DEVICE_PCI_BUS_INFO_KHR)
        return fmt::format("{} {} {} {}", domain, bus, device, function);
    // cl_device_topology_amd: the type, 17 unused bytes, and a byte each for the address.
    constexpr int type_pcie = 1; // Only Debian's copy of the headers names it.
    return fmt::format("{} 0 0 0 0 {}", type_pcie, bus << 8 | device << 16 | function << 24);
}

// The specification ends a bare version with a space, which a paste may have lost.
std::string reworded_text(std::string_view text) {
    const auto words = split(text);
    const bool bare = text.starts_with("OpenCL ") && words.size() == (words[1] == "C" ? 3U : 2U);
    return std::string(text) + (bare ? " " : "");
}

} // namespace

std::optional<std::array<cl_uint, 4>> pci_address(std::string_view text) {
    std::array<cl_uint, 4> parts{};
    auto& [domain, bus, device, function] = parts;
    const std::string line(text);
    if (std::sscanf(line.c_str(), "PCI-E, %8x:%2x:%2x.%2x", &domain, &bus, &device, &function) == 4)
        return parts;
    domain = 0;
    if (std::sscanf(line.c_str(), "PCI-E, %2x:%2x.%2x", &bus, &device, &function) == 3 ||
        std::sscanf(line.c_str(), "PCI[ B#%3u, D#%3u, F#%3u", &bus, &device, &function) == 3)
        return parts;
    return std::nullopt;
}

std::optional<std::string> profile_wording(const api::Query& query, std::string_view text) {
    using api::Meaning;
    text = trim(text);
    if (text.starts_with('<') || text.starts_with("[ERROR")) return std::nullopt;
    if (text == "(n/a)" || text == "n/a") text = "";
    if (query.value == CL_DEVICE_PCI_BUS_INFO_KHR || query.value == CL_DEVICE_TOPOLOGY_AMD)
        return reworded_address(query.value, text);
    switch (query.type.meaning) {
    case Meaning::text:
        return query.name.ends_with("_VERSION") ? reworded_text(text) : std::string(text);
    case Meaning::name_version: return reworded_versions(text);
    case Meaning::bits: return reworded_names(text);
    default: break;
    }
    if (text.empty()) return std::nullopt;
    if (query.type.meaning == Meaning::enumeration) return reworded_names(text);
    const std::string value = without_remarks(text);
    return query.type.meaning == Meaning::number && !query.array ? reworded_number(value) : value;
}

} // namespace clshim::profile
