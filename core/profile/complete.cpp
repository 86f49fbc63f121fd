#include "core/profile/complete.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/profile/device_info.hpp"
#include "core/profile/features.hpp"
#include "core/profile/image_formats.hpp"
#include "core/profile/offered.hpp"
#include "core/profile/values.hpp"
#include "core/support/text.hpp"

namespace clshim::profile {
namespace {

// What the minimum profiles cannot say, being OpenCL 1.2 devices with names of their own.
constexpr std::pair<cl_uint, std::string_view> fixed_defaults[] = {
    {CL_DEVICE_NAME, "clshim device"},
    {CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, "v0000-01-01-00"},
    {CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, "1"},
    {CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES,
     "CL_DEVICE_ATOMIC_ORDER_RELAXED CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP"},
    {CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, "CL_DEVICE_ATOMIC_ORDER_RELAXED "
                                          "CL_DEVICE_ATOMIC_ORDER_ACQ_REL "
                                          "CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP"},
    {CL_DEVICE_OPENCL_C_ALL_VERSIONS, "OpenCL C:1.0 OpenCL C:1.1 OpenCL C:1.2 OpenCL C:3.0"},
    {CL_DEVICE_UUID_KHR, "00000000-0000-0000-0000-000000000000"},
    {CL_DRIVER_UUID_KHR, "00000000-0000-0000-0000-000000000000"},
    {CL_DEVICE_LUID_KHR, "0000-000000000000"},
    {CL_DEVICE_PCI_BUS_INFO_KHR, "0 0 0 0"},
    {CL_DEVICE_TOPOLOGY_AMD, "0 0 0 0 0 0"},
    {CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR, "0 0 0 0 0 0"},
    {CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR, "0 0 0 0 0 0"},
};

// An inherited value of the first query is lowered to a smaller value of the second.
constexpr std::pair<cl_uint, cl_uint> bounded_queries[] = {
    {CL_DEVICE_MAX_MEM_ALLOC_SIZE, CL_DEVICE_GLOBAL_MEM_SIZE},
    {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, CL_DEVICE_MAX_MEM_ALLOC_SIZE},
    {CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, CL_DEVICE_MAX_MEM_ALLOC_SIZE},
    {CL_DEVICE_PARTITION_MAX_SUB_DEVICES, CL_DEVICE_MAX_COMPUTE_UNITS},
    {CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, CL_DEVICE_MAX_WORK_GROUP_SIZE},
    {CL_DEVICE_MAX_NUM_SUB_GROUPS, CL_DEVICE_MAX_WORK_GROUP_SIZE},
    {CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE},
};

void assume_if_missing(Draft& draft, cl_uint query, std::string_view text) {
    if (!draft.has(query)) draft.assume(query, text);
}

// The base's defaults suited the base; this file's changes may call for others.
void forget_defaults(Draft& draft) {
    Profile& profile = draft.profile;
    for (const cl_uint query : std::set(profile.defaulted)) {
        if (query == image_formats_key) profile.image_formats.clear();
        if (query == CL_KERNEL_WORK_GROUP_SIZE) profile.kernel_work_group_size = 0;
        if (query == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)
            profile.kernel_work_group_multiple = 0;
        draft.erase(query);
    }
}

std::string version_string(std::string_view prefix, cl_version packed) {
    return fmt::format("{} {}.{} ", prefix, CL_VERSION_MAJOR(packed), CL_VERSION_MINOR(packed));
}

void fill_versions(Draft& draft, const Minimum& minimum) {
    if (!draft.has(CL_DEVICE_VERSION))
        draft.assume(CL_DEVICE_VERSION, minimum.text(CL_DEVICE_VERSION));
    const cl_version device = draft.api_version();
    assume_if_missing(draft, CL_PLATFORM_VERSION, version_string("OpenCL", device));
    if (!draft.stated(CL_PLATFORM_VERSION) && draft.version_in(CL_PLATFORM_VERSION) < device)
        draft.set(CL_PLATFORM_VERSION, version_string("OpenCL", device));
    if (!draft.stated(CL_DEVICE_OPENCL_C_VERSION) &&
        (!draft.has(CL_DEVICE_OPENCL_C_VERSION) ||
         draft.version_in(CL_DEVICE_OPENCL_C_VERSION) > device)) {
        const cl_version required =
            CL_VERSION_MAJOR(device) == 2 ? version(2, 0) : std::min(device, version(1, 2));
        draft.assume(CL_DEVICE_OPENCL_C_VERSION, version_string("OpenCL C", required));
    }
}

// The lists that features add to.
void fill_lists(Draft& draft, const Minimum& minimum) {
    if (!draft.has(CL_DEVICE_EXTENSIONS))
        draft.assume(CL_DEVICE_EXTENSIONS, minimum.text(CL_DEVICE_EXTENSIONS));
    if (draft.api_version() >= version(3, 0)) {
        const bool has_long = draft.text(CL_DEVICE_PROFILE) != "EMBEDDED_PROFILE" ||
                              draft.has_extension("cles_khr_int64");
        assume_if_missing(draft, CL_DEVICE_OPENCL_C_FEATURES, has_long ? "__opencl_c_int64" : "");
    }
}

void fit_inherited(Draft& draft) {
    if (draft.inherited.empty()) return;
    for (const auto& [query, bytes] : Answers(draft.profile.device)) {
        if (!draft.stated(query) && !is_offered(draft, *api::find_query(query))) draft.erase(query);
    }
    const auto changed = [&](cl_uint query) {
        return draft.inherited.contains(query) && draft.inherited.at(query) != draft.bytes(query);
    };
    for (const auto& [query, bound] : bounded_queries) {
        if (!draft.stated(query) && draft.has(bound) && changed(bound) &&
            draft.number(query) > draft.number(bound))
            draft.set(query, std::to_string(draft.number(bound)));
    }
    if (!changed(CL_DEVICE_MAX_WORK_GROUP_SIZE)) return;
    Profile& profile = draft.profile;
    const std::size_t most = draft.number(CL_DEVICE_MAX_WORK_GROUP_SIZE);
    const bool was_device_limit = bytes_of(std::vector{profile.kernel_work_group_size}) ==
                                  draft.inherited.at(CL_DEVICE_MAX_WORK_GROUP_SIZE);
    if (!draft.stated(CL_KERNEL_WORK_GROUP_SIZE) &&
        (was_device_limit || profile.kernel_work_group_size > most))
        profile.kernel_work_group_size = most;
    if (!draft.stated(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE))
        profile.kernel_work_group_multiple = std::min(profile.kernel_work_group_multiple, most);
}

void assume_number(Draft& draft, cl_uint query, cl_ulong value) {
    assume_if_missing(draft, query, std::to_string(value));
}

// Each of the two sizes has to agree with the other, where the source gives only one.
void fill_memory(Draft& draft, const Minimum& minimum) {
    if (draft.has(CL_DEVICE_GLOBAL_MEM_SIZE) && draft.has(CL_DEVICE_MAX_MEM_ALLOC_SIZE)) return;
    const cl_ulong least_alloc = minimum->number(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    assume_number(draft, CL_DEVICE_GLOBAL_MEM_SIZE,
                  std::max(least_alloc, draft.number(CL_DEVICE_MAX_MEM_ALLOC_SIZE)));
    const cl_ulong memory = draft.number(CL_DEVICE_GLOBAL_MEM_SIZE);
    assume_number(draft, CL_DEVICE_MAX_MEM_ALLOC_SIZE,
                  std::min(memory, std::clamp<cl_ulong>(memory / 4, least_alloc, 1 << 30)));
}

void fill_work_sizes(Draft& draft) {
    assume_number(draft, CL_DEVICE_MAX_WORK_GROUP_SIZE,
                  std::max<cl_ulong>(1, draft.profile.kernel_work_group_size));
    const cl_ulong group = draft.number(CL_DEVICE_MAX_WORK_GROUP_SIZE);
    assume_if_missing(draft, CL_DEVICE_MAX_WORK_ITEM_SIZES,
                      fmt::format("{0} {0} {1}", group, std::min<cl_ulong>(group, 64)));
    assume_number(draft, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS,
                  draft.bytes(CL_DEVICE_MAX_WORK_ITEM_SIZES).size() / sizeof(std::size_t));
}

void fill_kernel_limits(Draft& draft) {
    Profile& profile = draft.profile;
    if (profile.kernel_work_group_size == 0) {
        profile.kernel_work_group_size = draft.number(CL_DEVICE_MAX_WORK_GROUP_SIZE);
        profile.defaulted.insert(CL_KERNEL_WORK_GROUP_SIZE);
    }
    if (profile.kernel_work_group_multiple == 0) {
        profile.kernel_work_group_multiple =
            std::max<cl_ulong>(1, draft.number(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE));
        profile.defaulted.insert(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
    }
}

// A number or a versioned list that only restates a string follows that string.
void derive_from_strings(Draft& draft) {
    const auto wanted = [&](cl_uint query) { return is_offered(draft, *api::find_query(query)); };
    for (const auto& [number, text] :
         {std::pair<cl_uint, cl_uint>{CL_PLATFORM_NUMERIC_VERSION, CL_PLATFORM_VERSION},
          {CL_DEVICE_NUMERIC_VERSION, CL_DEVICE_VERSION},
          {CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, CL_DEVICE_OPENCL_C_VERSION}}) {
        if (draft.stated(number)) continue;
        draft.erase(number);
        if (wanted(number)) draft.set(number, std::to_string(draft.version_in(text)));
    }
    for (const auto& [list, text] :
         {std::pair<cl_uint, cl_uint>{CL_PLATFORM_EXTENSIONS_WITH_VERSION, CL_PLATFORM_EXTENSIONS},
          {CL_DEVICE_EXTENSIONS_WITH_VERSION, CL_DEVICE_EXTENSIONS}}) {
        if (!draft.has(list) && !wanted(list)) continue;
        std::map<std::string, cl_version, std::less<>> known;
        for (const auto& entry : array_of<cl_name_version>(draft.bytes(list)))
            known.emplace(entry.name, entry.version);
        std::vector<cl_name_version> entries;
        for (const auto name : split(draft.text(text))) {
            const auto found = known.find(name);
            auto& entry = entries.emplace_back();
            entry.version = found == known.end() ? version(1, 0) : found->second;
            name.copy(entry.name, sizeof entry.name - 1);
        }
        draft.set_bytes(list, bytes_of(entries));
        draft.profile.defaulted.erase(list);
    }
}

std::string default_text(const Draft& draft, const api::Query& query, const Minimum& minimum) {
    const auto* fixed = std::ranges::find(fixed_defaults, query.value,
                                          &std::pair<cl_uint, std::string_view>::first);
    if (fixed != std::end(fixed_defaults)) return std::string(fixed->second);
    if (minimum->has(query.value)) return minimum.text(query.value);
    switch (query.value) {
    // Programs divide by these.
    case CL_DEVICE_WARP_SIZE_NV:
    case CL_DEVICE_WAVEFRONT_WIDTH_AMD:
    case CL_DEVICE_SUB_GROUP_SIZES_INTEL:
        return std::to_string(draft.profile.kernel_work_group_multiple);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD:
    case CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD:
        return std::to_string(draft.number(CL_DEVICE_MAX_WORK_GROUP_SIZE));
    case CL_DEVICE_GLOBAL_FREE_MEMORY_AMD:
        return fmt::format("{0} {0}", draft.number(CL_DEVICE_GLOBAL_MEM_SIZE) / 1024);
    default: return query.array ? "" : "0";
    }
}

void fill_remaining(Draft& draft, const Minimum& minimum) {
    for (const api::Query& query : api::queries()) {
        if (belongs_in_profile(query) && !draft.has(query.value) && is_offered(draft, query))
            draft.assume(query.value, default_text(draft, query, minimum));
    }
}

bool has_formats(const Profile& profile) {
    return std::ranges::any_of(profile.image_formats,
                               [](const ImageFormats& list) { return !list.formats.empty(); });
}

// The specification's tables of required formats.
void fill_image_formats(Draft& draft, const Minimum& minimum) {
    if (draft.number(CL_DEVICE_IMAGE_SUPPORT) == 0 || draft.stated(image_formats_key) ||
        has_formats(draft.profile))
        return;
    auto& lists = draft.profile.image_formats;
    lists = minimum->profile.image_formats;
    draft.profile.defaulted.insert(image_formats_key);
    if (draft.text(CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE") return;

    const std::string types = " CL_UNORM_INT8 CL_SIGNED_INT8 CL_SIGNED_INT16 CL_SIGNED_INT32 "
                              "CL_UNSIGNED_INT8 CL_UNSIGNED_INT16 CL_UNSIGNED_INT32 CL_HALF_FLOAT "
                              "CL_FLOAT";
    const std::string either = "CL_MEM_READ_WRITE CL_MEM_WRITE_ONLY CL_MEM_READ_ONLY ";
    const bool is_2_x = CL_VERSION_MAJOR(draft.api_version()) == 2;
    if (is_2_x) {
        add_image_formats(lists, either + "CL_R CL_RG CL_RGBA CL_UNORM_INT16 CL_SNORM_INT8 " +
                                     "CL_SNORM_INT16" + types);
        add_image_formats(lists, "CL_MEM_READ_ONLY CL_sRGBA CL_UNORM_INT8");
    }
    if (is_2_x || draft.has_extension("cl_khr_depth_images")) {
        add_image_formats(lists, either + "CL_MEM_OBJECT_IMAGE2D CL_MEM_OBJECT_IMAGE2D_ARRAY " +
                                     "CL_DEPTH CL_UNORM_INT16 CL_FLOAT");
    }
    if (draft.number(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS) != 0)
        add_image_formats(lists, "CL_MEM_KERNEL_READ_AND_WRITE CL_R CL_RGBA" + types);
}

} // namespace

void complete(Draft& draft) {
    forget_defaults(draft);
    const Minimum minimum(draft.text(CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE");
    fill_versions(draft, minimum);
    fill_lists(draft, minimum);
    follow_removed_features(draft);
    fit_inherited(draft);
    fill_features(draft, minimum);
    fill_memory(draft, minimum);
    fill_work_sizes(draft);
    fill_kernel_limits(draft);
    assume_if_missing(draft, CL_PLATFORM_EXTENSIONS, "cl_khr_icd");
    derive_from_strings(draft);
    fill_remaining(draft, minimum);
    fill_image_formats(draft, minimum);
}

} // namespace clshim::profile
