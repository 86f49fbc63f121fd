#include "icd/platforms.hpp"

#include <algorithm>
#include <forward_list>

#include "core/drivers/vendor_icd.hpp"
#include "core/model/registry.hpp"
#include "icd/assembly.hpp"
#include "icd/behind.hpp"
#include "icd/entry.hpp"
#include "icd/loader_calls.hpp"
#include "stubs/results/replay.hpp"
#include "tracer/checks/catalogue.hpp"

namespace clshim::icd {
namespace {

std::atomic<bool> platforms_made = false;
constinit std::atomic<const std::vector<Platform*>*> replacement = nullptr;

Platform* new_platform(Route route, Word real) {
    const Ref<Platform> platform = make_object<Platform>(route, nullptr);
    platform->described = true;
    publish_permanent(*platform, real);
    return platform.get();
}

std::vector<Platform*> vendor_platforms() {
    std::vector<Platform*> platforms;
    for (const auto& vendor : drivers::open_platforms(settings().values(option::driver))) {
        platforms.push_back(new_platform(Route::wrapped, to_word(vendor.handle)));
        std::ranges::copy(vendor.functions, platforms.back()->driver.begin());
    }
    return platforms;
}

Platform* new_profile_platform(const profile::Answers& answers, const behind::Driver* driver) {
    Platform* platform = driver != nullptr
                             ? new_platform(Route::wrapped, to_word(driver->platform.handle))
                             : new_platform(Route::stub, 0);
    platform->answers = &answers;
    if (driver != nullptr) behind::connect(*platform);
    return platform;
}

// Profiles whose platforms have the same name share one.
void add_device(std::vector<Platform*>& platforms, const profile::Profile& profile,
                const behind::Driver* driver) {
    auto same =
        std::ranges::find(platforms, profile.platform.at(CL_PLATFORM_NAME),
                          [](Platform* each) { return each->answers->at(CL_PLATFORM_NAME); });
    if (same == platforms.end())
        same = platforms.insert(same, new_profile_platform(profile.platform, driver));
    const Ref<Device> device = make_object<Device>((*same)->route, *same);
    device->info = std::make_unique<profile::DeviceInfo>(profile);
    device->described = true;
    publish_permanent(*device, driver != nullptr ? to_word(driver->device) : 0);
    (*same)->devices.push_back(device.get());
}

std::vector<profile::Profile> chosen_profiles(std::vector<std::string> names) {
    if (settings().has(option::results)) return stubs::replay::devices();
    if (names.empty()) names.emplace_back(profile::default_profile);
    std::vector<profile::Profile> profiles;
    for (const std::string& name : names)
        std::ranges::move(checks::load_profiles(name), std::back_inserter(profiles));
    return profiles;
}

std::vector<Platform*> profile_platforms(std::vector<std::string> names) {
    std::vector<profile::Profile> profiles = chosen_profiles(std::move(names));
    const behind::Driver* driver = settings().has(option::driver) ? &behind::driver() : nullptr;
    if (driver != nullptr) behind::fit_to_driver(profiles);

    std::vector<Platform*> platforms;
    // Devices refer to their profiles for as long as the process lives.
    static const auto* const lasting = new std::vector(std::move(profiles));
    for (const profile::Profile& profile : *lasting) add_device(platforms, profile, driver);
    return platforms;
}

cl_int list_platforms(cl_uint num_entries, cl_platform_id* platforms, cl_uint* num_platforms) {
    if (platforms == nullptr ? num_platforms == nullptr : num_entries == 0) return CL_INVALID_VALUE;
    const auto& own = own_platforms();
    for (std::size_t i = 0;
         platforms != nullptr && i < std::min<std::size_t>(num_entries, own.size()); ++i) {
        platforms[i] = own[i]->cl_handle();
    }
    if (num_platforms != nullptr) *num_platforms = static_cast<cl_uint>(own.size());
    return CL_SUCCESS;
}

void enumerate_platforms(const api::GetPlatformIDs& args, Invocation& call) {
    if (call.route == Route::direct) return call.proceed();
    call.status = list_platforms(args.num_entries, args.platforms, args.num_platforms);
}

} // namespace

const std::vector<Platform*>& own_platforms() {
    static const auto* const platforms = [] {
        const InsideScope inside;
        set_dispatch_table(entry_points(Door::icd));
        auto* made = new std::vector<Platform*>;
        or_stop([made] {
            const bool mock = settings().has(option::device) || !settings().has(option::driver);
            if (mock) assemble_for_mock();
            *made =
                mock ? profile_platforms(settings().values(option::device)) : vendor_platforms();
        });
        platforms_made = true;
        return made;
    }();
    const auto* replaced = replacement.load();
    return replaced != nullptr ? *replaced : *platforms;
}

void replace_platforms(std::span<const profile::Profile* const> profiles) {
    // Another thread may still be reading an earlier list.
    static auto* const lists = new std::forward_list<std::vector<Platform*>>;
    std::vector<Platform*>& platforms = lists->emplace_front();
    for (const profile::Profile* profile : profiles) add_device(platforms, *profile, nullptr);
    replacement = &platforms;
}

bool has_own_platforms() { return platforms_made; }

bool is_icd_function(std::string_view name) {
    return name.starts_with("clIcd") || name == "clGetPlatformInfo";
}

// Without the functions of cl_khr_icd 2.0, clshim is a classic ICD, which every loader takes.
void* icd_function(std::string_view name) {
    if (name == "clGetPlatformInfo")
        return entry_points(Door::icd)[index_of(api::GetPlatformInfo::id)];
    return name == "clIcdGetPlatformIDsKHR" ? reinterpret_cast<void*>(&clIcdGetPlatformIDsKHR)
                                            : nullptr;
}

void add_platform_enumeration(Pipeline& pipeline) { pipeline.add<enumerate_platforms>(); }

} // namespace clshim::icd

extern "C" cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id* platforms,
                                         cl_uint* num_platforms) {
    if (!clshim::this_thread.inside) clshim::icd::note_loader_start(__builtin_return_address(0));
    return clshim::icd::list_platforms(num_entries, platforms, num_platforms);
}
