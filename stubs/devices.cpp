// Platforms, devices and sub-devices.
#include <algorithm>

#include "core/api/lists.hpp"
#include "core/model/lock.hpp"
#include "core/model/registry.hpp"
#include "core/pipeline/answer.hpp"
#include "core/pipeline/tracking.hpp"
#include "stubs/handlers.hpp"
#include "stubs/queries.hpp"
#include "stubs/scheduler.hpp"

namespace clshim::stubs {
namespace {

void get_platform_info(const api::GetPlatformInfo& args, Invocation& call) {
    const auto found = call.platform->answers->find(args.param_name);
    if (found == call.platform->answers->end()) return call.fail(CL_INVALID_VALUE);
    give_answer(call, found->second);
}

void get_device_ids(const api::GetDeviceIDs& args, Invocation& call) {
    const auto devices = devices_of_type(*call.platform, args.device_type);
    // Many programs read the count without looking at the status.
    if (args.num_devices != nullptr) *args.num_devices = static_cast<cl_uint>(devices.size());
    if (devices.empty()) return call.fail(CL_DEVICE_NOT_FOUND);
    if (args.devices == nullptr) return;
    for (std::size_t i = 0; i < std::min<std::size_t>(devices.size(), args.num_entries); ++i)
        args.devices[i] = devices[i]->cl_handle();
}

constexpr Row<Device> device_info[]{
    {CL_DEVICE_PLATFORM, [](auto& d) { return handle_of(d.platform); }},
    {CL_DEVICE_PARENT_DEVICE, [](auto& d) { return handle_of(d.parent_device()); }, since_1_2},
    {CL_DEVICE_PARTITION_TYPE, [](auto& d) { return values<Word>(d.partition); }, since_1_2},
    {CL_DEVICE_REFERENCE_COUNT,
     [](auto& d) { return d.permanent ? value<cl_uint>(1) : reference_count(d); }, since_1_2},
};

void get_device_info(const api::GetDeviceInfo& args, Invocation& call) {
    const profile::Answers& answers = args.device->info->profile()->device;
    const auto found = answers.find(args.param_name);
    if (found != answers.end()) return give_answer(call, found->second);
    answer_from(device_info, *args.device, call);
}

// Sub-devices of one size share a profile, which lasts as those of root devices do.
const profile::Profile& part_of(const Device& device, cl_uint compute_units) {
    if (device.parent) return part_of(*device.parent_device(), compute_units);
    static auto* const parts = new std::map<std::pair<const Device*, cl_uint>, profile::Profile>;
    const ModelLock lock;
    const auto [entry, added] =
        parts->try_emplace({&device, compute_units}, *device.info->profile());
    if (added) {
        const auto most = static_cast<cl_uint>(std::min<cl_ulong>(
            compute_units, device.info->number(CL_DEVICE_PARTITION_MAX_SUB_DEVICES)));
        entry->second.device[CL_DEVICE_MAX_COMPUTE_UNITS] = value<cl_uint>(compute_units).bytes;
        entry->second.device[CL_DEVICE_PARTITION_MAX_SUB_DEVICES] = value<cl_uint>(most).bytes;
    }
    return entry->second;
}

// The compute units of each sub-device.
std::vector<Word> partition_sizes(const profile::DeviceInfo& device, std::span<const Word> scheme) {
    const Word units = device.number(CL_DEVICE_MAX_COMPUTE_UNITS);
    switch (scheme[0]) {
    case CL_DEVICE_PARTITION_EQUALLY: {
        const Word count = std::min<Word>(scheme[1] != 0 ? units / scheme[1] : 0,
                                          device.number(CL_DEVICE_PARTITION_MAX_SUB_DEVICES));
        std::vector<Word> sizes(count, scheme[1]);
        return sizes;
    }
    case CL_DEVICE_PARTITION_BY_COUNTS: return {scheme.begin() + 1, scheme.end() - 2};
    // A profile has no topology, so all of its units share every cache.
    case CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN: return {units};
    default: return {};
    }
}

// CL_DEVICE_PARTITION_TYPE has to name the domain that was chosen.
std::vector<Word> partition_type(const profile::DeviceInfo& device, std::span<const Word> scheme) {
    std::vector<Word> type(scheme.begin(), scheme.end());
    if (type[0] == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN &&
        type[1] == CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE) {
        const Word domains = device.number(CL_DEVICE_PARTITION_AFFINITY_DOMAIN);
        type[1] = domains & -domains;
    }
    return type;
}

void create_sub_devices(const api::CreateSubDevices& args, Invocation& call) {
    const Device& whole = *args.in_device;
    const auto scheme = api::partition_list(args.properties);
    const auto sizes = partition_sizes(*whole.info, scheme);
    if (sizes.empty()) return call.fail(CL_DEVICE_PARTITION_FAILED);
    if (args.num_devices_ret != nullptr) *args.num_devices_ret = static_cast<cl_uint>(sizes.size());
    for (std::size_t i = 0;
         args.out_devices != nullptr && i < std::min<std::size_t>(sizes.size(), args.num_devices);
         ++i) {
        const Ref<Object> child = make_child(call, api::Kind::device);
        auto& part = static_cast<Device&>(*child);
        part.info =
            std::make_unique<profile::DeviceInfo>(part_of(whole, static_cast<cl_uint>(sizes[i])));
        part.partition = partition_type(*whole.info, scheme);
        part.described = true;
        publish(part, whole.real);
        args.out_devices[i] = part.cl_handle();
    }
}

void get_both_timers(const api::GetDeviceAndHostTimer& args, Invocation& /*call*/) {
    *args.device_timestamp = *args.host_timestamp = device_time();
}

void get_host_timer(const api::GetHostTimer& args, Invocation& /*call*/) {
    *args.host_timestamp = device_time();
}

} // namespace

void add_device_handlers(Handlers& handlers) {
    handlers.add<get_platform_info, get_device_ids, get_device_info, create_sub_devices,
                 get_both_timers, get_host_timer>();
    handlers.accept<api::RetainDevice, api::ReleaseDevice>();
}

} // namespace clshim::stubs
