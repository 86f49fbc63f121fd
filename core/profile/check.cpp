// Only what cannot be is refused. Real drivers report values below the specification's minimums,
// work-item sizes above the work-group size, and limits for features that they lack.
#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "core/profile/complete.hpp"
#include "core/profile/device_info.hpp"
#include "core/profile/values.hpp"

namespace clshim::profile {
namespace {

// "CL_DEVICE_ADDRESS_BITS is 48"
std::string stating(const Draft& draft, cl_uint query) {
    const api::Query& described = *api::find_query(query);
    const char* quote = described.type.meaning == api::Meaning::text ? "'" : "";
    return fmt::format("{0} is {1}{2}{1}", described.name, quote,
                       value_text(described, draft.bytes(query)));
}

void require(const Draft& draft, bool holds, cl_uint query, std::string_view rule) {
    if (!holds) draft.refuse(query, fmt::format("{}, but it must {}", stating(draft, query), rule));
}

void require_agreement(const Draft& draft, bool holds, cl_uint query, cl_uint other) {
    if (holds) return;
    draft.refuse(query, fmt::format("{}, but {}", stating(draft, query), stating(draft, other)),
                 other);
}

void check_versions(const Draft& draft) {
    for (const auto& [text, number] :
         {std::pair<cl_uint, cl_uint>{CL_DEVICE_VERSION, CL_DEVICE_NUMERIC_VERSION},
          {CL_PLATFORM_VERSION, CL_PLATFORM_NUMERIC_VERSION}}) {
        const cl_version stated = draft.version_in(text);
        require(draft, stated >= version(1, 0), text, "start like 'OpenCL 3.0'");
        const cl_ulong numeric = draft.number(number);
        const cl_version unpatched = version(CL_VERSION_MAJOR(numeric), CL_VERSION_MINOR(numeric));
        require_agreement(draft, numeric == 0 || unpatched == stated, number, text);
    }
    // A device without a compiler has no language version.
    require(draft,
            draft.version_in(CL_DEVICE_OPENCL_C_VERSION) != 0 ||
                draft.number(CL_DEVICE_COMPILER_AVAILABLE) == 0,
            CL_DEVICE_OPENCL_C_VERSION, "start like 'OpenCL C 1.2'");
}

void check_kinds(const Draft& draft) {
    for (const cl_uint query : {CL_DEVICE_PROFILE, CL_PLATFORM_PROFILE}) {
        const auto text = draft.text(query);
        require(draft, text == "FULL_PROFILE" || text == "EMBEDDED_PROFILE", query,
                "be FULL_PROFILE or EMBEDDED_PROFILE");
    }
    const cl_ulong type = draft.number(CL_DEVICE_TYPE);
    require(draft, type != 0 && type < CL_DEVICE_TYPE_CUSTOM << 1, CL_DEVICE_TYPE,
            "be a type such as CL_DEVICE_TYPE_GPU");
    const cl_ulong bits = draft.number(CL_DEVICE_ADDRESS_BITS);
    require(draft, bits == 32 || bits == 64, CL_DEVICE_ADDRESS_BITS, "be 32 or 64");
    const cl_ulong alignment = draft.number(CL_DEVICE_MEM_BASE_ADDR_ALIGN);
    require(draft, alignment >= 8 && std::has_single_bit(alignment), CL_DEVICE_MEM_BASE_ADDR_ALIGN,
            "be a power of two, in bits, of at least 8");
}

void check_sizes(const Draft& draft) {
    for (const cl_uint query : {CL_DEVICE_MAX_COMPUTE_UNITS, CL_DEVICE_MAX_WORK_GROUP_SIZE,
                                CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, CL_DEVICE_GLOBAL_MEM_SIZE,
                                CL_DEVICE_MAX_MEM_ALLOC_SIZE})
        require(draft, draft.number(query) > 0, query, "be at least 1");
    require_agreement(draft,
                      draft.number(CL_DEVICE_MAX_MEM_ALLOC_SIZE) <=
                          draft.number(CL_DEVICE_GLOBAL_MEM_SIZE),
                      CL_DEVICE_MAX_MEM_ALLOC_SIZE, CL_DEVICE_GLOBAL_MEM_SIZE);

    const auto items = array_of<std::size_t>(draft.bytes(CL_DEVICE_MAX_WORK_ITEM_SIZES));
    require_agreement(draft, items.size() == draft.number(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS),
                      CL_DEVICE_MAX_WORK_ITEM_SIZES, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS);
    require(draft, std::ranges::count(items, 0U) == 0, CL_DEVICE_MAX_WORK_ITEM_SIZES,
            "be at least 1 in each dimension");
    if (draft.profile.kernel_work_group_size > draft.number(CL_DEVICE_MAX_WORK_GROUP_SIZE)) {
        draft.refuse(CL_KERNEL_WORK_GROUP_SIZE,
                     fmt::format("CL_KERNEL_WORK_GROUP_SIZE is {}, but {}",
                                 draft.profile.kernel_work_group_size,
                                 stating(draft, CL_DEVICE_MAX_WORK_GROUP_SIZE)),
                     CL_DEVICE_MAX_WORK_GROUP_SIZE);
    }
}

void check_features(const Draft& draft) {
    if (draft.has_extension("cl_khr_fp64") && draft.number(CL_DEVICE_DOUBLE_FP_CONFIG) == 0) {
        draft.refuse(CL_DEVICE_DOUBLE_FP_CONFIG,
                     "CL_DEVICE_DOUBLE_FP_CONFIG is 0, but CL_DEVICE_EXTENSIONS has cl_khr_fp64",
                     CL_DEVICE_EXTENSIONS);
    }
    if (draft.number(CL_DEVICE_IMAGE_SUPPORT) != 0) {
        for (const cl_uint query : {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT})
            require_agreement(draft, draft.number(query) > 0, query, CL_DEVICE_IMAGE_SUPPORT);
    }
    // Each becomes a macro on the compiler's command line.
    for (const auto& entry : array_of<cl_name_version>(draft.bytes(CL_DEVICE_OPENCL_C_FEATURES))) {
        require(draft, std::ranges::all_of(std::string_view(entry.name), is_word_character),
                CL_DEVICE_OPENCL_C_FEATURES, "list names of macros");
    }
}

} // namespace

void check(const Draft& draft) {
    check_versions(draft);
    check_kinds(draft);
    check_sizes(draft);
    check_features(draft);
}

} // namespace clshim::profile
