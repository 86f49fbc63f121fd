#include "core/profile/narrow.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/profile/complete.hpp"
#include "core/profile/device_info.hpp"
#include "core/profile/values.hpp"
#include "core/support/text.hpp"

namespace clshim::profile {
namespace {

// The driver must reach these. Other numbers, such as the compute units, only describe the device.
constexpr cl_uint upper_limits[] = {
    CL_DEVICE_GLOBAL_MEM_SIZE,
    CL_DEVICE_MAX_MEM_ALLOC_SIZE,
    CL_DEVICE_LOCAL_MEM_SIZE,
    CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE,
    CL_DEVICE_MAX_CONSTANT_ARGS,
    CL_DEVICE_MAX_PARAMETER_SIZE,
    CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE,
    CL_DEVICE_PRINTF_BUFFER_SIZE,
    CL_DEVICE_MAX_WORK_GROUP_SIZE,
    CL_DEVICE_MAX_NUM_SUB_GROUPS,
    CL_DEVICE_IMAGE2D_MAX_WIDTH,
    CL_DEVICE_IMAGE2D_MAX_HEIGHT,
    CL_DEVICE_IMAGE3D_MAX_WIDTH,
    CL_DEVICE_IMAGE3D_MAX_HEIGHT,
    CL_DEVICE_IMAGE3D_MAX_DEPTH,
    CL_DEVICE_IMAGE_MAX_BUFFER_SIZE,
    CL_DEVICE_IMAGE_MAX_ARRAY_SIZE,
    CL_DEVICE_MAX_SAMPLERS,
    CL_DEVICE_MAX_READ_IMAGE_ARGS,
    CL_DEVICE_MAX_WRITE_IMAGE_ARGS,
    CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS,
    CL_DEVICE_MAX_PIPE_ARGS,
    CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS,
    CL_DEVICE_PIPE_MAX_PACKET_SIZE,
    CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE,
    CL_DEVICE_MAX_ON_DEVICE_QUEUES,
    CL_DEVICE_MAX_ON_DEVICE_EVENTS,
    CL_PLATFORM_HOST_TIMER_RESOLUTION,
};

constexpr cl_uint alignments[] = {CL_DEVICE_MEM_BASE_ADDR_ALIGN, CL_DEVICE_IMAGE_PITCH_ALIGNMENT,
                                  CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT};

// Booleans and sets of bits.
constexpr cl_uint capabilities[] = {
    CL_DEVICE_IMAGE_SUPPORT,
    CL_DEVICE_LINKER_AVAILABLE,
    CL_DEVICE_SINGLE_FP_CONFIG,
    CL_DEVICE_DOUBLE_FP_CONFIG,
    CL_DEVICE_HALF_FP_CONFIG,
    CL_DEVICE_EXECUTION_CAPABILITIES,
    CL_DEVICE_QUEUE_ON_HOST_PROPERTIES,
    CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES,
    CL_DEVICE_SVM_CAPABILITIES,
    CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS,
    CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR,
    CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES,
    CL_DEVICE_ATOMIC_FENCE_CAPABILITIES,
    CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT,
    CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT,
    CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT,
    CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES,
    CL_DEVICE_PIPE_SUPPORT,
};

// They need nothing of the driver: clshim answers their queries and functions, or they are hints.
constexpr std::string_view extensions_without_driver =
    "cl_khr_icd cl_khr_extended_versioning cl_khr_device_uuid cl_khr_pci_bus_info "
    "cl_khr_suggested_local_work_size cl_nv_compiler_options cl_nv_device_attribute_query "
    "cl_nv_pragma_unroll cl_nv_copy_opts cl_nv_create_buffer cl_nv_kernel_attribute "
    "cl_amd_device_attribute_query cl_intel_device_attribute_query";

std::vector<std::string> items_of(const Draft& draft, cl_uint query) {
    const std::string text = value_text(*api::find_query(query), draft.bytes(query));
    const auto items = list_items(text);
    return {items.begin(), items.end()};
}

class Narrower {
public:
    Narrower(const Profile& profile, const Profile& driver) {
        wanted_.profile = profile;
        driver_.profile = driver;
        // It is a file that extends the profile, so that what goes takes its dependents along.
        draft_ = wanted_;
        draft_.inherited = profile.device;
        draft_.profile.defaulted.clear();
    }

    Narrowed narrow() && {
        narrow_version();
        narrow_extensions();
        for (const cl_uint query : {CL_DEVICE_OPENCL_C_ALL_VERSIONS, CL_DEVICE_OPENCL_C_FEATURES,
                                    CL_DEVICE_SUB_GROUP_SIZES_INTEL}) {
            keep_items(query, [](const std::string&) { return false; });
        }
        narrow_numbers();
        narrow_item_sizes();
        narrow_formats();
        complete(draft_);
        describe_changes();
        if (has_2_0(wanted_) && !has_2_0(driver_))
            draft_.profile.withheld.emplace_back(opencl_c_2_0);
        result_.profile = std::move(draft_.profile);
        return std::move(result_);
    }

private:
    void change(cl_uint query, cl_ulong value) {
        if (draft_.has(query) && draft_.number(query) != value)
            draft_.state(query, std::to_string(value), 1);
    }

    // The rest of the string names the vendor's software.
    void change_version(cl_uint query, std::string_view prefix, cl_version to) {
        const std::string text(draft_.text(query));
        const std::size_t rest = std::min(text.find(' ', prefix.size() + 1), text.size());
        draft_.set(query, fmt::format("{} {}.{}{}", prefix, CL_VERSION_MAJOR(to),
                                      CL_VERSION_MINOR(to), text.substr(rest)));
    }

    static bool has_2_0(const Draft& device) {
        return CL_VERSION_MAJOR(device.api_version()) == 2 ||
               std::ranges::count(items_of(device, CL_DEVICE_OPENCL_C_ALL_VERSIONS), opencl_c_2_0) >
                   0;
    }

    // OpenCL 2.x has no optional features, so a device has all of them or is 1.2.
    void narrow_version() {
        const cl_version wanted = wanted_.api_version();
        cl_version api = std::min(wanted, driver_.api_version());
        if (CL_VERSION_MAJOR(api) == 2 && (CL_VERSION_MAJOR(wanted) != 2 || !has_2_0(driver_)))
            api = version(1, 2);
        if (api < wanted) {
            change_version(CL_DEVICE_VERSION, "OpenCL", api);
            result_.withheld.push_back(
                fmt::format("OpenCL {}.{}", CL_VERSION_MAJOR(wanted), CL_VERSION_MINOR(wanted)));
        }
        if (const cl_version most = driver_.version_in(CL_PLATFORM_VERSION);
            most < wanted_.version_in(CL_PLATFORM_VERSION)) {
            change_version(CL_PLATFORM_VERSION, "OpenCL", most);
        }
        const cl_version language = has_2_0(driver_) ? api : std::min(api, version(1, 2));
        if (language < wanted_.version_in(CL_DEVICE_OPENCL_C_VERSION))
            change_version(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C", language);
    }

    template <class Exempt>
    void keep_items(cl_uint query, Exempt exempt) {
        const auto offered =
            items_of(driver_, query == CL_PLATFORM_EXTENSIONS ? CL_DEVICE_EXTENSIONS : query);
        std::string unwanted;
        for (const std::string& item : items_of(draft_, query)) {
            if (std::ranges::count(offered, item) == 0 && !exempt(item)) unwanted += item + ' ';
        }
        draft_.remove_items(query, unwanted);
    }

    void narrow_extensions() {
        auto own = split(extensions_without_driver);
        if (driver_.api_version() >= version(2, 0)) own.emplace_back("cl_khr_create_command_queue");
        if (driver_.text(CL_DEVICE_PROFILE) == "FULL_PROFILE") own.emplace_back("cles_khr_int64");
        for (const cl_uint query : {CL_DEVICE_EXTENSIONS, CL_PLATFORM_EXTENSIONS}) {
            keep_items(query,
                       [&](const std::string& name) { return std::ranges::count(own, name) > 0; });
        }
    }

    void narrow_numbers() {
        for (const cl_uint query : upper_limits)
            change(query, std::min(draft_.number(query), driver_.number(query)));
        for (const cl_uint query : capabilities)
            change(query, draft_.number(query) & driver_.number(query));
        for (const cl_uint query : alignments) {
            if (draft_.number(query) != 0)
                change(query, std::max(draft_.number(query), driver_.number(query)));
        }
        // Programs size their arguments by it.
        if (draft_.number(CL_DEVICE_ADDRESS_BITS) != driver_.number(CL_DEVICE_ADDRESS_BITS))
            draft_.profile.compiler_target.clear();
        for (const cl_uint query : {CL_DEVICE_ADDRESS_BITS, CL_DEVICE_ENDIAN_LITTLE})
            change(query, driver_.number(query));
    }

    void narrow_item_sizes() {
        auto sizes = array_of<std::size_t>(draft_.bytes(CL_DEVICE_MAX_WORK_ITEM_SIZES));
        const auto most = array_of<std::size_t>(driver_.bytes(CL_DEVICE_MAX_WORK_ITEM_SIZES));
        sizes.resize(std::min(sizes.size(), most.size()));
        for (std::size_t i = 0; i < sizes.size(); ++i) sizes[i] = std::min(sizes[i], most[i]);
        draft_.set_bytes(CL_DEVICE_MAX_WORK_ITEM_SIZES, bytes_of(sizes));
        change(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, sizes.size());
    }

    void narrow_formats() {
        std::set<std::pair<cl_uint, cl_uint>> lost;
        for (ImageFormats& list : draft_.profile.image_formats) {
            std::set<std::pair<cl_uint, cl_uint>> offered;
            for (const ImageFormats& other : driver_.profile.image_formats) {
                if (other.image_type != list.image_type || other.access != list.access) continue;
                for (const auto& [order, type] : other.formats) offered.emplace(order, type);
            }
            std::erase_if(list.formats, [&](const cl_image_format& format) {
                const std::pair key(format.image_channel_order, format.image_channel_data_type);
                if (!offered.contains(key)) lost.insert(key);
                return !offered.contains(key);
            });
        }
        // An emptied list is not one to fill with defaults.
        draft_.lines[image_formats_key] = 1;
        if (!lost.empty()) result_.withheld.push_back(fmt::format("{} image formats", lost.size()));
    }

    static std::string_view short_name(cl_uint query) {
        const std::string_view name = api::find_query(query)->name;
        return name.substr(name.find('_', std::string_view("CL_").size()) + 1);
    }

    // Whatever went with a version or a feature is not listed again.
    void describe_changes() {
        std::vector<cl_uint> limits(std::begin(upper_limits), std::end(upper_limits));
        limits.insert(limits.end(), std::begin(alignments), std::end(alignments));
        limits.insert(limits.end(), {CL_DEVICE_MAX_WORK_ITEM_SIZES, CL_DEVICE_ADDRESS_BITS});
        for (const cl_uint query : limits) {
            if (draft_.number(query) == 0 || draft_.bytes(query) == wanted_.bytes(query)) continue;
            result_.changed.push_back(
                fmt::format("{} {}", short_name(query),
                            value_text(*api::find_query(query), draft_.bytes(query))));
        }
        for (const std::string_view extension : wanted_.extensions()) {
            if (!draft_.has_extension(extension)) result_.withheld.emplace_back(extension);
        }
        for (const cl_uint query : capabilities) {
            if (!draft_.has(query) || draft_.number(query) == wanted_.number(query)) continue;
            result_.withheld.push_back(fmt::format(
                "{}{}", draft_.number(query) != 0 ? "part of " : "", short_name(query)));
        }
    }

    Draft wanted_;
    Draft driver_;
    Draft draft_;
    Narrowed result_;
};

} // namespace

Narrowed narrow(const Profile& profile, const Profile& driver) {
    return Narrower(profile, driver).narrow();
}

} // namespace clshim::profile
