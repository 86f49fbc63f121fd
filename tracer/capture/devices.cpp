// The mock has to look like this machine, since programs choose devices, sizes and options by it.
#include <algorithm>

#include "core/model/registry.hpp"
#include "core/profile/capture.hpp"
#include "core/support/error.hpp"
#include "core/support/output.hpp"
#include "tracer/capture/parts.hpp"

namespace clshim::capture {
namespace {

// In the order in which the program got to see them.
std::vector<const Platform*> known_platforms(Route route) {
    std::vector<const Platform*> platforms;
    for_each_object([&](Object& object) {
        if (object.kind == api::Kind::platform && object.route == route)
            platforms.push_back(object.platform);
    });
    std::ranges::sort(platforms, {}, [](const Platform* each) { return each->name.code; });
    return platforms;
}

std::string model_of(const Platform& platform, cl_device_id device) {
    std::string model;
    for (const cl_device_info name : {CL_DEVICE_NAME, CL_DEVICE_VERSION, CL_DRIVER_VERSION})
        model += ask_driver<api::GetDeviceInfo>(platform, device, name).value_or("");
    return model;
}

// Nothing for a device that the mock cannot present, which must not spoil the others.
std::optional<std::string> profile_text(const drivers::VendorPlatform& vendor,
                                        cl_device_id device) {
    const InsideScope inside;
    const profile::Profile captured = profile::capture(vendor, device);
    std::string text = profile::file_text(captured);
    try {
        profile::parse(text, captured.name);
    } catch (const Error& error) {
        say_warning(fmt::format("the capture leaves a device out: {}", error.what()));
        return std::nullopt;
    }
    return text;
}

void store_devices_of(const Platform& platform, Batch& batch) {
    drivers::VendorPlatform vendor{};
    vendor.handle = real_handle(platform);
    vendor.functions.assign(platform.driver.begin(), platform.driver.end());
    std::map<std::string, std::size_t> counts;
    for (cl_device_id device : profile::devices_of(vendor)) {
        const std::string model = model_of(platform, device);
        const auto id = [&](std::size_t number) {
            return results::digest_of(results::encoded(model, number));
        };
        // Asking takes a context and a build, so the first of a model stands for the others.
        auto text = batch.find(Record::device, id(0));
        if (!text) text = profile_text(vendor, device);
        if (text) batch.add(Record::device, id(counts[model]++), *text);
    }
}

struct StoredPlatforms {
    std::vector<const Platform*> all;
};

bool is_stored(const Platform* platform) {
    const ModelLock lock;
    return std::ranges::count(of_this_process<StoredPlatforms>().all, platform) > 0;
}

void store_devices(Invocation& call) {
    call.proceed();
    // Listing the platforms takes a walk over every object.
    if (!call.succeeded() || call.platform == nullptr || is_stored(call.platform)) return;
    const auto platforms = known_platforms(call.route);
    store([&](Batch& batch) {
        for (const Platform* platform : platforms) {
            if (is_stored(platform)) continue;
            store_devices_of(*platform, batch);
            const ModelLock lock;
            of_this_process<StoredPlatforms>().all.push_back(platform);
        }
    });
}

} // namespace

void add_device_stages(Pipeline& pipeline) {
    // A context that is made from a type alone may name no platform; its queues do.
    for (const api::CallId id :
         {api::CreateContext::id, api::CreateContextFromType::id, api::CreateCommandQueue::id,
          api::CreateCommandQueueWithProperties::id})
        pipeline.add(id, store_devices);
}

} // namespace clshim::capture
