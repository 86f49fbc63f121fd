// Platforms, devices, sub-devices and contexts.
#include <cstring>

#include "core/api/enums.hpp"
#include "core/api/lists.hpp"
#include "core/model/registry.hpp"
#include "core/pipeline/tracking.hpp"
#include "tracer/checks/arithmetic.hpp"
#include "tracer/checks/devices.hpp"
#include "tracer/checks/family.hpp"
#include "tracer/checks/handles.hpp"
#include "tracer/checks/programs.hpp"
#include "tracer/checks/properties.hpp"

namespace clshim::checks {
namespace {

constexpr Rule device_type_unknown{"device-type-unknown", "CL_INVALID_DEVICE_TYPE",
                                   "was given a device type that does not exist",
                                   "The type is CL_DEVICE_TYPE_ALL, or one or more of the others."};
constexpr Rule device_of_other_platform{
    "device-of-other-platform", "CL_INVALID_DEVICE", "was given a device of another platform",
    "A context cannot span platforms, such as those of two vendors."};
constexpr Rule device_unavailable{"device-unavailable", "CL_DEVICE_NOT_AVAILABLE",
                                  "was given a device that is not available",
                                  "A platform can list devices that cannot be used at present."};
constexpr Rule user_data_without_callback{"user-data-without-callback", "CL_INVALID_VALUE",
                                          "was given user_data but no callback",
                                          "Often the last arguments have slipped by one place."};
constexpr Rule partition_scheme{
    "partition-scheme", "CL_INVALID_VALUE", "was given a way to partition that the device lacks",
    "The list holds one scheme of CL_DEVICE_PARTITION_PROPERTIES and its values, and ends with 0."};
constexpr Rule partition_size{
    "partition-size", "CL_INVALID_DEVICE_PARTITION_COUNT, CL_DEVICE_PARTITION_FAILED",
    "was asked for sub-devices that the device cannot provide",
    "Sub-devices share CL_DEVICE_MAX_COMPUTE_UNITS, and there are at most "
    "CL_DEVICE_PARTITION_MAX_SUB_DEVICES of them."};

bool check_enumeration(Verdict& v, cl_uint num_entries, const void* list, const cl_uint* count) {
    if (list != nullptr) return check_room(v, "num_entries", num_entries, 1);
    return count != nullptr ||
           v.refuse(pointer_null, "the array and the place for its count are both NULL",
                    "pass at least one of them");
}

bool check_get_platforms(const api::GetPlatformIDs& args, Verdict& v) {
    return check_enumeration(v, args.num_entries, args.platforms, args.num_platforms);
}

bool check_device_type(Verdict& v, cl_device_type type) {
    constexpr cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU |
                                     CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR |
                                     CL_DEVICE_TYPE_CUSTOM;
    if (type == CL_DEVICE_TYPE_ALL || (type != 0 && ((type & ~known) == 0 || !v.core_only())))
        return true;
    return v.refuse(device_type_unknown, "device_type is {}",
                    "pass CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL or another CL_DEVICE_TYPE_*",
                    api::bits_text(type, api::Group::cl_device_type));
}

bool check_get_devices(const api::GetDeviceIDs& args, Verdict& v) {
    return check_device_type(v, args.device_type) &&
           check_enumeration(v, args.num_entries, args.devices, args.num_devices);
}

bool check_function_name(const api::GetExtensionFunctionAddressForPlatform& args, Verdict& v) {
    return v.given(args.func_name, "func_name");
}

bool check_host_timer(const api::GetHostTimer& args, Verdict& v) {
    return v.given(args.host_timestamp, "host_timestamp");
}

bool check_both_timers(const api::GetDeviceAndHostTimer& args, Verdict& v) {
    return v.given(args.device_timestamp, "device_timestamp") &&
           v.given(args.host_timestamp, "host_timestamp");
}

bool offers_scheme(const Device& device, Word scheme) {
    const std::string bytes = device.info->bytes(CL_DEVICE_PARTITION_PROPERTIES).value_or("");
    for (std::size_t at = 0; at + sizeof scheme <= bytes.size(); at += sizeof scheme) {
        if (std::memcmp(&bytes[at], &scheme, sizeof scheme) == 0) return scheme != 0;
    }
    return false;
}

// `list` has a scheme that the device offers.
bool check_partition_sizes(const api::CreateSubDevices& args, Verdict& v,
                           std::span<const Word> list) {
    const profile::DeviceInfo& limits = *args.in_device->info;
    const cl_ulong units = limits.number(CL_DEVICE_MAX_COMPUTE_UNITS);
    const cl_ulong most = limits.number(CL_DEVICE_PARTITION_MAX_SUB_DEVICES);
    const bool equally = list[0] == CL_DEVICE_PARTITION_EQUALLY;
    const auto sizes = list.subspan(1, list.size() - (equally ? 2 : 3));
    if (sizes.empty() || sizes[0] == 0)
        return refuse_property_value(v, list[0], 0, "at least 1", CL_INVALID_VALUE);
    std::size_t total = 0;
    for (const Word size : sizes) total = plus(total, size);
    if (total > units || sizes.size() > most) {
        return v.refuse({partition_size, equally ? CL_DEVICE_PARTITION_FAILED : CL_SUCCESS},
                        "the list asks for {} compute units in {} sub-devices",
                        "ask for at most {2} compute units in at most {3} sub-devices", total,
                        sizes.size(), units, most);
    }
    return args.out_devices == nullptr ||
           check_room(v, "num_devices", args.num_devices,
                      equally ? std::min(units / total, most) : sizes.size());
}

bool check_partition(const api::CreateSubDevices& args, Verdict& v) {
    if (!v.given(args.properties, "properties")) return false;
    const auto list = api::partition_list(args.properties);
    const Device& device = *args.in_device;
    if (!offers_scheme(device, list[0]) || list.back() != 0) {
        return v.refuse(partition_scheme, "the scheme is {}, and {}",
                        "pass one scheme of CL_DEVICE_PARTITION_PROPERTIES, its values and a 0",
                        api::enum_text(static_cast<std::int64_t>(list[0])),
                        offers_scheme(device, list[0]) ? "the list does not end after its values"
                                                       : device.label() + " does not offer it");
    }
    if (list[0] == CL_DEVICE_PARTITION_EQUALLY || list[0] == CL_DEVICE_PARTITION_BY_COUNTS)
        return check_partition_sizes(args, v, list);
    return list[0] != CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN ||
           (list[1] != 0 && any_device_has(device, CL_DEVICE_PARTITION_AFFINITY_DOMAIN, list[1])) ||
           refuse_property_value(v, list[0], list[1], "one of CL_DEVICE_PARTITION_AFFINITY_DOMAIN",
                                 CL_INVALID_VALUE);
}

// `platform` stays null if the list names none.
template <class Call>
bool check_context_arguments(const Call& args, Verdict& v, const Object*& platform) {
    if (!check_user_data(v, args.pfn_notify != nullptr, args.user_data) ||
        !check_property_names(v, args.properties,
                              {CL_CONTEXT_PLATFORM, CL_CONTEXT_INTEROP_USER_SYNC},
                              CL_INVALID_PROPERTY))
        return false;
    const auto list = api::property_list(args.properties);
    if (const Word* sync = api::find_property(list, CL_CONTEXT_INTEROP_USER_SYNC);
        sync && *sync > 1) {
        return refuse_property_value(v, CL_CONTEXT_INTEROP_USER_SYNC, *sync, "CL_TRUE or CL_FALSE",
                                     CL_INVALID_PROPERTY);
    }
    const Word* handle = api::find_property(list, CL_CONTEXT_PLATFORM);
    if (handle == nullptr) return true;
    platform = find_object(*handle);
    return check_handle(v, *handle, platform, {"CL_CONTEXT_PLATFORM", api::Kind::platform});
}

bool is_available(const Ref<Device>& device) {
    return device->info->number(CL_DEVICE_AVAILABLE) != 0;
}

bool check_create_context(const api::CreateContext& args, Verdict& v) {
    const Object* platform = nullptr;
    if (!check_context_arguments(args, v, platform)) return false;
    for (const Ref<Device>& device : listed_devices(args.devices, args.num_devices)) {
        if (platform == nullptr) platform = device->platform;
        if (device->platform != platform) {
            return v.refuse(device_of_other_platform, "{} belongs to {}, and the context to {}",
                            "create a context for each platform", device->label(),
                            device->platform->label(), platform->label());
        }
        if (!is_available(device)) {
            return v.refuse(device_unavailable, "CL_DEVICE_AVAILABLE is CL_FALSE for {}",
                            "skip devices that are not available", device->label());
        }
    }
    return true;
}

bool check_context_from_type(const api::CreateContextFromType& args, Verdict& v) {
    const Object* platform = nullptr;
    if (!check_context_arguments(args, v, platform) || !check_device_type(v, args.device_type))
        return false;
    if (!v.call.enforced()) return true;
    const auto devices = devices_of_type(*v.call.platform, args.device_type);
    return devices.empty() || std::ranges::any_of(devices, is_available) ||
           v.decline(CL_DEVICE_NOT_AVAILABLE);
}

bool check_context_callback(const api::SetContextDestructorCallback& args, Verdict& v) {
    return v.given(args.pfn_notify, "pfn_notify");
}

void add_platform_checks(CheckTable& table) {
    table.add<check_get_platforms, check_get_devices, check_function_name, check_host_timer,
              check_both_timers, check_partition, check_create_context, check_context_from_type,
              check_context_callback>();
}

constexpr std::array platform_rules{&device_type_unknown, &device_of_other_platform,
                                    &device_unavailable,  &user_data_without_callback,
                                    &partition_scheme,    &partition_size};

} // namespace

constexpr Family platform_family{"Devices and contexts", platform_rules, add_platform_checks};

bool check_user_data(Verdict& verdict, bool has_callback, const void* user_data) {
    return has_callback || user_data == nullptr ||
           verdict.refuse(user_data_without_callback, "pfn_notify is NULL and user_data is {}",
                          "pass a callback, or NULL for both", user_data);
}

} // namespace clshim::checks
