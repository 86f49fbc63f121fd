#include "core/profile/features.hpp"

#include <algorithm>

#include "core/profile/device_info.hpp"
#include "core/profile/image_formats.hpp"
#include "core/profile/offered.hpp"
#include "core/profile/values.hpp"

namespace clshim::profile {
namespace {

struct Limit {
    cl_uint query;
    std::string_view least; // Empty where the minimum profile has the value.
};

struct Feature {
    // The first is not 0 exactly when the device has the feature.
    std::array<Limit, 11> limits;
    std::string_view extension;
    std::string_view macro;
    cl_uint needs = 0;
    bool part_of_2_0 = false;
    std::string_view formats; // Those that go with it.

    cl_uint query() const { return limits[0].query; }
};

// A feature follows those that it needs. The values are the specification's minimums.
constexpr Feature features[] = {
    {.limits = {{{CL_DEVICE_DOUBLE_FP_CONFIG, "CL_FP_DENORM CL_FP_INF_NAN CL_FP_ROUND_TO_NEAREST "
                                              "CL_FP_ROUND_TO_ZERO CL_FP_ROUND_TO_INF CL_FP_FMA"},
                 {CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, "1"},
                 {CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, "1"}}},
     .extension = "cl_khr_fp64",
     .macro = "__opencl_c_fp64"},
    {.limits = {{{CL_DEVICE_HALF_FP_CONFIG, "CL_FP_INF_NAN CL_FP_ROUND_TO_NEAREST"},
                 {CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, "1"},
                 {CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, "1"}}},
     .extension = "cl_khr_fp16"},
    {.limits = {{{CL_DEVICE_IMAGE_SUPPORT},
                 {CL_DEVICE_MAX_SAMPLERS},
                 {CL_DEVICE_MAX_READ_IMAGE_ARGS},
                 {CL_DEVICE_MAX_WRITE_IMAGE_ARGS},
                 {CL_DEVICE_IMAGE2D_MAX_WIDTH},
                 {CL_DEVICE_IMAGE2D_MAX_HEIGHT},
                 {CL_DEVICE_IMAGE3D_MAX_WIDTH},
                 {CL_DEVICE_IMAGE3D_MAX_HEIGHT},
                 {CL_DEVICE_IMAGE3D_MAX_DEPTH},
                 {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE},
                 {CL_DEVICE_IMAGE_MAX_ARRAY_SIZE}}},
     .macro = "__opencl_c_images",
     .formats =
         "CL_MEM_READ_WRITE CL_MEM_WRITE_ONLY CL_MEM_READ_ONLY CL_MEM_KERNEL_READ_AND_WRITE"},
    {.limits = {{{CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, "8"}}},
     .macro = "__opencl_c_read_write_images",
     .needs = CL_DEVICE_IMAGE_SUPPORT,
     .part_of_2_0 = true,
     .formats = "CL_MEM_KERNEL_READ_AND_WRITE"},
    // The specification sets no bound on these two, so they are as strict as real drivers get.
    {.limits = {{{CL_DEVICE_IMAGE_PITCH_ALIGNMENT, "256"},
                 {CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, "256"}}},
     .extension = "cl_khr_image2d_from_buffer",
     .needs = CL_DEVICE_IMAGE_SUPPORT},
    {.extension = "cl_khr_3d_image_writes",
     .macro = "__opencl_c_3d_image_writes",
     .needs = CL_DEVICE_IMAGE_SUPPORT,
     .formats = "CL_MEM_OBJECT_IMAGE3D CL_MEM_READ_WRITE CL_MEM_WRITE_ONLY "
                "CL_MEM_KERNEL_READ_AND_WRITE"},
    {.extension = "cl_khr_depth_images", .needs = CL_DEVICE_IMAGE_SUPPORT, .formats = "CL_DEPTH"},
    {.limits = {{{CL_DEVICE_SVM_CAPABILITIES, "CL_DEVICE_SVM_COARSE_GRAIN_BUFFER"}}},
     .part_of_2_0 = true},
    {.limits = {{{CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, "CL_TRUE"}}},
     .macro = "__opencl_c_generic_address_space",
     .part_of_2_0 = true},
    {.limits = {{{CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, "64 KiB"},
                 {CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, "64 KiB"}}},
     .macro = "__opencl_c_program_scope_global_variables",
     .part_of_2_0 = true},
    {.limits = {{{CL_DEVICE_PIPE_SUPPORT, "CL_TRUE"},
                 {CL_DEVICE_MAX_PIPE_ARGS, "16"},
                 {CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, "1"},
                 {CL_DEVICE_PIPE_MAX_PACKET_SIZE, "1024"}}},
     .macro = "__opencl_c_pipes",
     .needs = CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT,
     .part_of_2_0 = true},
    {.limits = {{{CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, "CL_DEVICE_QUEUE_SUPPORTED"},
                 {CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES,
                  "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE CL_QUEUE_PROFILING_ENABLE"},
                 {CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, "16 KiB"},
                 {CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, "64 KiB"},
                 {CL_DEVICE_MAX_ON_DEVICE_QUEUES, "1"},
                 {CL_DEVICE_MAX_ON_DEVICE_EVENTS, "1024"}}},
     .macro = "__opencl_c_device_enqueue",
     .needs = CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT,
     .part_of_2_0 = true},
    {.limits = {{{CL_DEVICE_MAX_NUM_SUB_GROUPS, "1"},
                 {CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, "CL_FALSE"}}},
     .extension = "cl_khr_subgroups",
     .macro = "__opencl_c_subgroups"},
    {.limits = {{{CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, "CL_TRUE"}}},
     .macro = "__opencl_c_work_group_collective_functions",
     .part_of_2_0 = true},
    {.limits = {{{CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, "CL_TRUE"}}}, .part_of_2_0 = true},
    {.limits = {{{CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR, "3"}}},
     .macro = "__opencl_c_integer_dot_product_input_4x8bit"},
    {.limits = {{{CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR, "1"}}},
     .extension = "cl_khr_integer_dot_product"},
};

std::span<const Limit> limits_of(const Feature& feature) {
    return {feature.limits.begin(), std::ranges::find(feature.limits, 0U, &Limit::query)};
}

Draft base_of(const Draft& draft) {
    Draft base;
    base.profile.device = draft.inherited;
    return base;
}

bool has_own_extension(const Draft& draft, const Feature& feature) {
    return !feature.extension.empty() && draft.has_extension(feature.extension);
}

bool has_macro(const Draft& draft, std::string_view macro) {
    const auto macros = array_of<cl_name_version>(draft.bytes(CL_DEVICE_OPENCL_C_FEATURES));
    return std::ranges::any_of(macros, [&](const auto& each) { return each.name == macro; });
}

bool was_removed(const Draft& draft, const Draft& base, const Feature& feature) {
    const auto zeroed = [&](cl_uint query) {
        return base.number(query) != 0 && draft.has(query) && draft.number(query) == 0;
    };
    if (draft.stated(feature.query())) return zeroed(feature.query());
    return zeroed(feature.needs) ||
           (has_own_extension(base, feature) && !has_own_extension(draft, feature));
}

void remove_feature(Draft& draft, const Feature& feature) {
    for (const Limit& limit : limits_of(feature)) {
        if (draft.has(limit.query) && !draft.stated(limit.query)) draft.clear(limit.query);
    }
    draft.remove_items(CL_DEVICE_EXTENSIONS, feature.extension);
    draft.remove_items(CL_PLATFORM_EXTENSIONS, feature.extension);
    draft.remove_items(CL_DEVICE_OPENCL_C_FEATURES, feature.macro);
    if (!feature.formats.empty())
        remove_image_formats(draft.profile.image_formats, feature.formats);
    if (!feature.part_of_2_0 || draft.api_version() < version(3, 0)) return;
    if (!draft.stated(CL_DEVICE_OPENCL_C_ALL_VERSIONS))
        draft.remove_items(CL_DEVICE_OPENCL_C_ALL_VERSIONS, "OpenCL C:2.0.0");
    if (!draft.stated(CL_DEVICE_OPENCL_C_VERSION))
        draft.set(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 ");
}

bool has_feature(const Draft& draft, const Feature& feature) {
    if (feature.needs == CL_DEVICE_IMAGE_SUPPORT && draft.number(feature.needs) == 0) return false;
    if (draft.stated(feature.query()) && feature.query() != 0)
        return draft.number(feature.query()) != 0;
    if (has_own_extension(draft, feature)) return true;
    if (draft.has(feature.query())) return draft.number(feature.query()) != 0;
    // The source stops short of the query, so anything else that speaks of the feature counts.
    const auto given = [&](const Limit& limit) { return draft.number(limit.query) != 0; };
    return (feature.part_of_2_0 && CL_VERSION_MAJOR(draft.api_version()) == 2) ||
           has_macro(draft, feature.macro) ||
           (feature.extension.empty() && std::ranges::any_of(limits_of(feature), given));
}

void fill_limits(Draft& draft, const Feature& feature, const Minimum& minimum, bool is_new) {
    for (const auto& [query, least] : limits_of(feature)) {
        const bool stale = is_new && !draft.stated(query) && draft.number(query) == 0;
        if (draft.has(query) && !stale) continue;
        const api::Query& described = *api::find_query(query);
        if (!is_offered(draft, described)) continue;
        draft.assume(query, least.empty() ? minimum.text(query) : std::string(least));
    }
}

} // namespace

void follow_removed_features(Draft& draft) {
    if (draft.inherited.empty()) return;
    const Draft base = base_of(draft);
    for (const Feature& feature : features) {
        if (was_removed(draft, base, feature)) remove_feature(draft, feature);
    }
}

void fill_features(Draft& draft, const Minimum& minimum) {
    const Draft base = base_of(draft);
    const auto assumed = [&](cl_uint query) { return draft.profile.defaulted.contains(query); };
    for (const Feature& feature : features) {
        if (!has_feature(draft, feature)) continue;
        const bool is_new = !draft.inherited.empty() && base.number(feature.query()) == 0 &&
                            !has_own_extension(base, feature);
        if (is_new || assumed(CL_DEVICE_EXTENSIONS))
            draft.add_items(CL_DEVICE_EXTENSIONS, feature.extension);
        if ((is_new && draft.has(CL_DEVICE_OPENCL_C_FEATURES)) ||
            assumed(CL_DEVICE_OPENCL_C_FEATURES))
            draft.add_items(CL_DEVICE_OPENCL_C_FEATURES, feature.macro);
        fill_limits(draft, feature, minimum, is_new);
    }
    for (const Feature& feature : features) {
        for (const Limit& limit : limits_of(feature)) {
            if (!draft.has(limit.query) && is_offered(draft, *api::find_query(limit.query)))
                draft.assume(limit.query, "0");
        }
    }
}

} // namespace clshim::profile
