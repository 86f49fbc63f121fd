#include "core/profile/offered.hpp"

#include <algorithm>

#include "core/profile/device_info.hpp"
#include "core/profile/values.hpp"

namespace clshim::profile {
namespace {

// Khronos numbers the queries of one version, or of one extension, in a row.
struct QueryRange {
    cl_uint first;
    cl_uint last;
    cl_version core_since; // 0 if the core API never has them.
    std::string_view extension;
};

constexpr std::string_view versioning = "cl_khr_extended_versioning";

constexpr QueryRange query_ranges[] = {
    {CL_PLATFORM_PROFILE, CL_PLATFORM_EXTENSIONS, version(1, 0)},
    {CL_PLATFORM_HOST_TIMER_RESOLUTION, CL_PLATFORM_HOST_TIMER_RESOLUTION, version(2, 1)},
    {CL_PLATFORM_NUMERIC_VERSION, CL_PLATFORM_EXTENSIONS_WITH_VERSION, version(3, 0), versioning},
    {CL_PLATFORM_ICD_SUFFIX_KHR, CL_PLATFORM_ICD_SUFFIX_KHR, version(1, 0)},
    {CL_DEVICE_TYPE, CL_DEVICE_HALF_FP_CONFIG, version(1, 0)},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, CL_DEVICE_OPENCL_C_VERSION, version(1, 1)},
    {CL_DEVICE_LINKER_AVAILABLE, CL_DEVICE_PRINTF_BUFFER_SIZE, version(1, 2)},
    {CL_DEVICE_IMAGE_PITCH_ALIGNMENT, CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, version(2, 0),
     "cl_khr_image2d_from_buffer"},
    {CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT,
     version(2, 0)},
    {CL_DEVICE_IL_VERSION, CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, version(2, 1)},
    {CL_DEVICE_NUMERIC_VERSION, CL_DEVICE_NUMERIC_VERSION, version(3, 0), versioning},
    {CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, 0, versioning},
    {CL_DEVICE_EXTENSIONS_WITH_VERSION, CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, version(3, 0),
     versioning},
    {CL_DEVICE_UUID_KHR, CL_DEVICE_NODE_MASK_KHR, 0, "cl_khr_device_uuid"},
    {CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED,
     version(3, 0)},
    {CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR,
     CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR, 0,
     "cl_khr_integer_dot_product"},
    {0x4000, 0x400F, 0, "cl_nv_device_attribute_query"},
    {0x4030, 0x404F, 0, "cl_amd_device_attribute_query"},
    {CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM, CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM, 0,
     "cl_arm_core_id"},
    {CL_DEVICE_SPIR_VERSIONS, CL_DEVICE_SPIR_VERSIONS, 0, "cl_khr_spir"},
    {CL_DEVICE_SUB_GROUP_SIZES_INTEL, CL_DEVICE_SUB_GROUP_SIZES_INTEL, 0,
     "cl_intel_required_subgroup_size"},
    {CL_DEVICE_PCI_BUS_INFO_KHR, CL_DEVICE_PCI_BUS_INFO_KHR, 0, "cl_khr_pci_bus_info"},
    {CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT, CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT, 0,
     "cl_ext_cxx_for_opencl"},
    {CL_DEVICE_IP_VERSION_INTEL, CL_DEVICE_FEATURE_CAPABILITIES_INTEL, 0,
     "cl_intel_device_attribute_query"},
};

} // namespace

bool is_offered(const Draft& draft, const api::Query& query) {
    const auto* range = std::ranges::find_if(query_ranges, [&](const QueryRange& each) {
        return query.value >= each.first && query.value <= each.last;
    });
    if (range == std::end(query_ranges) || !belongs_in_profile(query)) return false;
    const cl_uint owner = query.owner == "platform" ? CL_PLATFORM_VERSION : CL_DEVICE_VERSION;
    if (range->core_since == version(1, 0)) return true;
    if (range->core_since != 0 && draft.version_in(owner) >= range->core_since) return true;
    return !range->extension.empty() && draft.has_extension(range->extension);
}

} // namespace clshim::profile
