#include <algorithm>

#include "core/profile/complete.hpp"
#include "core/profile/values.hpp"
#include "core/support/text.hpp"

namespace clshim::profile {
namespace {

// Extensions that only add to OpenCL C or to the queries, and those whose host side the stub device
// has. Any other may need a function or a property, so it is withheld. A star ends a prefix.
constexpr std::string_view implemented_extensions[] = {
    "cl_khr_icd",
    "cl_khr_fp16",
    "cl_khr_fp64",
    "cl_khr_byte_addressable_store",
    "cl_khr_global_int32_*",
    "cl_khr_local_int32_*",
    "cl_khr_int64_*",
    "cl_khr_3d_image_writes",
    "cl_khr_depth_images",
    "cl_khr_image2d_from_buffer",
    "cl_khr_srgb_image_writes",
    "cl_khr_subgroups",
    "cl_khr_subgroup_extended_types",
    "cl_khr_subgroup_non_uniform_*",
    "cl_khr_subgroup_ballot",
    "cl_khr_subgroup_shuffle*",
    "cl_khr_subgroup_clustered_reduce",
    "cl_khr_subgroup_rotate",
    "cl_khr_create_command_queue",
    "cl_khr_suggested_local_work_size",
    "cl_khr_extended_versioning",
    "cl_khr_device_uuid",
    "cl_khr_pci_bus_info",
    "cl_khr_integer_dot_product",
    "cl_khr_extended_bit_ops",
    "cl_khr_extended_async_copies",
    "cl_khr_async_work_group_copy_fence",
    "cl_khr_work_group_uniform_arithmetic",
    "cl_khr_device_enqueue_local_arg_types",
    "cl_khr_select_fprounding_mode",
    "cl_ext_cxx_for_opencl",
    "cles_khr_int64",
    "cles_khr_2d_image_array_writes",
    "cl_nv_compiler_options",
    "cl_nv_device_attribute_query",
    "cl_nv_pragma_unroll",
    "cl_nv_copy_opts",
    "cl_nv_create_buffer",
    "cl_amd_device_attribute_query",
    "cl_amd_fp64",
    "cl_amd_media_ops*",
    "cl_amd_popcnt",
    "cl_amd_printf",
    "cl_amd_vec3",
    "cl_amd_event_callback",
    "cl_intel_subgroups*",
    "cl_intel_subgroup_local_block_io",
    "cl_intel_required_subgroup_size",
    "cl_intel_device_attribute_query",
    "cl_intel_vec_len_hint",
    "cl_intel_printf",
    "cl_arm_core_id",
    "cl_arm_integer_dot_product_*",
    "cl_arm_thread_limit_hint",
    "cl_qcom_reqd_sub_group_size",
};

bool is_implemented(std::string_view extension) {
    const auto matches = [&](std::string_view pattern) {
        if (!pattern.ends_with('*')) return extension == pattern;
        return extension.starts_with(pattern.substr(0, pattern.size() - 1)) &&
               std::ranges::all_of(extension, is_word_character);
    };
    return std::ranges::any_of(implemented_extensions, matches);
}

void withhold_extensions(Draft& draft, cl_uint query, cl_uint with_version) {
    std::string unwanted;
    for (const auto extension : split(draft.text(query))) {
        if (is_implemented(extension)) continue;
        unwanted.append(extension) += ' ';
        draft.profile.withheld.emplace_back(extension);
    }
    if (unwanted.empty()) return;
    draft.remove_items(query, unwanted);
    draft.remove_items(with_version, unwanted);
}

// For the two core features whose queries list what the device takes.
void withhold_list(Draft& draft, std::string_view feature, cl_uint query, cl_uint with_version) {
    if (!trim(draft.text(query)).empty() || !draft.bytes(with_version).empty())
        draft.profile.withheld.emplace_back(feature);
    for (const cl_uint each : {query, with_version}) {
        if (draft.has(each)) draft.clear(each);
    }
}

// These belong to cl_ext_float_atomics and cl_khr_kernel_clock.
void withhold_macros(Draft& draft) {
    if (!draft.has(CL_DEVICE_OPENCL_C_FEATURES)) return;
    auto macros = array_of<cl_name_version>(draft.bytes(CL_DEVICE_OPENCL_C_FEATURES));
    std::erase_if(macros, [](const cl_name_version& macro) {
        const std::string_view name(macro.name);
        return name.starts_with("__opencl_c_ext_fp") || name.starts_with("__opencl_c_kernel_clock");
    });
    draft.set_bytes(CL_DEVICE_OPENCL_C_FEATURES, bytes_of(macros));
}

// Vendors' queue properties and partition schemes belong to extensions that are withheld.
void keep_core_values(Draft& draft) {
    constexpr cl_ulong host_properties =
        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
    draft.set(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES,
              std::to_string(draft.number(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES) & host_properties));

    if (!draft.has(CL_DEVICE_PARTITION_PROPERTIES)) return;
    auto schemes = array_of<cl_long>(draft.bytes(CL_DEVICE_PARTITION_PROPERTIES));
    std::erase_if(schemes, [](cl_long scheme) {
        return scheme < CL_DEVICE_PARTITION_EQUALLY ||
               scheme > CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN;
    });
    if (schemes.empty()) schemes.push_back(0);
    draft.set_bytes(CL_DEVICE_PARTITION_PROPERTIES, bytes_of(schemes));
}

// Phones' drivers, for one, are not ICDs.
void make_installable(Draft& draft) {
    if (!has_name(draft.text(CL_PLATFORM_EXTENSIONS), "cl_khr_icd")) {
        draft.add_items(CL_PLATFORM_EXTENSIONS, "cl_khr_icd");
        if (draft.has(CL_PLATFORM_EXTENSIONS_WITH_VERSION))
            draft.add_items(CL_PLATFORM_EXTENSIONS_WITH_VERSION, "cl_khr_icd");
    }
    if (draft.text(CL_PLATFORM_ICD_SUFFIX_KHR).empty())
        draft.assume(CL_PLATFORM_ICD_SUFFIX_KHR, "CLSHIM");
}

} // namespace

Profile present(Draft draft) {
    withhold_extensions(draft, CL_DEVICE_EXTENSIONS, CL_DEVICE_EXTENSIONS_WITH_VERSION);
    withhold_extensions(draft, CL_PLATFORM_EXTENSIONS, CL_PLATFORM_EXTENSIONS_WITH_VERSION);
    withhold_list(draft, "SPIR-V", CL_DEVICE_IL_VERSION, CL_DEVICE_ILS_WITH_VERSION);
    withhold_list(draft, "built-in-kernels", CL_DEVICE_BUILT_IN_KERNELS,
                  CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION);
    draft.erase(CL_DEVICE_SPIR_VERSIONS);
    withhold_macros(draft);
    keep_core_values(draft);
    make_installable(draft);

    auto& withheld = draft.profile.withheld;
    std::ranges::sort(withheld);
    withheld.erase(std::unique(withheld.begin(), withheld.end()), withheld.end());
    return std::move(draft.profile);
}

} // namespace clshim::profile
