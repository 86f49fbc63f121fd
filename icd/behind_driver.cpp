// Opening the driver, and fitting profiles and platforms to it.
#include <algorithm>

#include "core/frontend/encoding.hpp"
#include "core/profile/capture.hpp"
#include "core/profile/narrow.hpp"
#include "core/settings/session.hpp"
#include "core/support/error.hpp"
#include "core/support/output.hpp"
#include "core/support/text.hpp"
#include "icd/assembly.hpp"
#include "icd/behind.hpp"
#include "stubs/device.hpp"

namespace clshim::icd::behind {
namespace {

Driver open_driver() {
    for (auto& platform : drivers::open_platforms(settings().values(option::driver))) {
        cl_device_id device = nullptr;
        const auto list = platform.function<api::GetDeviceIDs>();
        if (list(platform.handle, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) == CL_SUCCESS)
            return {platform, device, profile::capture_quickly(platform, device)};
    }
    throw Error("the driver {} has no device to run kernels on",
                printable(settings().variable_value(option::driver)));
}

std::string list_line(std::string_view heading, const std::vector<std::string>& items) {
    constexpr std::size_t most = 12;
    std::string line;
    for (std::size_t i = 0; i < std::min(items.size(), most); ++i)
        line += (i == 0 ? fmt::format("\n  {}: ", heading) : ", ") + items[i];
    if (items.size() > most) line += fmt::format(" and {} more", items.size() - most);
    return line;
}

void say_changes(const profile::Narrowed& narrowed) {
    if (narrowed.changed.empty() && narrowed.withheld.empty()) return;
    const std::string name = profile::DeviceInfo(narrowed.profile).text(CL_DEVICE_NAME);
    if (!session::leave_word(settings(), "narrowed-" + frontend::content_hash(name))) return;
    say_note(fmt::format("{} offers only what {} can run{}{}", printable(name), driver().name(),
                         list_line("limits are now", narrowed.changed),
                         list_line("withheld", narrowed.withheld)));
}

} // namespace

std::string Driver::name() const {
    const std::string& name = profile.platform.at(CL_PLATFORM_NAME);
    return printable(name.substr(0, name.find('\0')));
}

const Driver& driver() {
    static const auto* const opened = new Driver(open_driver());
    return *opened;
}

void fit_to_driver(std::vector<profile::Profile>& profiles) {
    std::set<std::string> seen;
    for (profile::Profile& each : profiles) {
        profile::Narrowed narrowed = profile::narrow(each, driver().profile);
        if (seen.insert(each.device.at(CL_DEVICE_NAME)).second) say_changes(narrowed);
        each = std::move(narrowed.profile);
    }
}

void connect(Platform& platform) {
    const std::vector<void*>& functions = driver().platform.functions;
    for (const api::Signature* function : api::signatures()) {
        // The profile may have an extension's name for a function that the driver has as core.
        for (const api::CallId id : {function->id, function->behaves_as}) {
            if (stubs::implements(*function) && index_of(id) < functions.size() &&
                functions[index_of(id)] != nullptr)
                platform.driver[index_of(function->id)] = functions[index_of(id)];
        }
    }
}

} // namespace clshim::icd::behind
