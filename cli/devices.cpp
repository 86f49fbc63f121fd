// clshim devices: the built-in profiles, any profile as the mock presents it, and captures.
#include <fcntl.h>
#include <unistd.h>

#include "cli/child.hpp"
#include "cli/verb.hpp"
#include "core/profile/built_in.hpp"
#include "core/profile/capture.hpp"
#include "core/profile/device_info.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"
#include "tracer/checks/catalogue.hpp"

namespace clshim::cli {
namespace {

constexpr Option capture_output{
    "output", option::both, option::path, "FILE", "Write a capture here, not to stdout",
    false,    'o'};

std::string size_text(cl_ulong bytes) {
    constexpr double mebibyte = 1 << 20;
    const double size = static_cast<double>(bytes) / mebibyte;
    return size < 1024 ? fmt::format("{:.0f} MiB", size) : fmt::format("{:.0f} GiB", size / 1024);
}

void list_devices() {
    const auto row = [](auto... cells) {
        print(fmt::format("{:<22}{:<6}{:<8}{:<10}{}\n", cells...));
    };
    row("NAME", "TYPE", "OPENCL", "MEMORY", "DEVICE");
    for (const profile::BuiltIn& built_in : profile::built_ins()) {
        const auto profiles = profile::load(std::string(built_in.name));
        const profile::DeviceInfo device(profiles.front());
        const cl_version version = device.api_version();
        row(built_in.name, device.number(CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CPU ? "CPU" : "GPU",
            fmt::format("{}.{}", CL_VERSION_MAJOR(version), CL_VERSION_MINOR(version)),
            size_text(device.number(CL_DEVICE_GLOBAL_MEM_SIZE)),
            device.text(CL_DEVICE_NAME) +
                (built_in.name == profile::default_profile ? " (the default)" : ""));
    }
}

void show_devices(const std::string& name_or_path) {
    const auto profiles = checks::load_profiles(name_or_path);
    for (std::size_t i = 0; i < profiles.size(); ++i) {
        if (profiles.size() > 1)
            print(fmt::format("{}# ---- {}#{}\n", i > 0 ? "\n" : "", printable(name_or_path), i));
        print(file_text(profiles[i]));
    }
}

std::string captured_text(const std::vector<std::string>& driver_names, const std::string& choice) {
    // Some drivers print to stdout, where the profile goes.
    dup2(STDERR_FILENO, STDOUT_FILENO);
    std::vector<profile::Profile> devices;
    for (const drivers::VendorPlatform& platform : drivers::open_platforms(driver_names)) {
        for (profile::Profile& device : profile::capture(platform))
            devices.push_back(std::move(device));
    }
    if (devices.empty()) throw Error("the driver has no device to capture");
    if (choice.empty() && devices.size() > 1) {
        throw Error("there are several devices ({}); pick one, as in clshim devices capture 0",
                    device_list(devices));
    }
    return file_text(devices[choice.empty() ? 0 : pick_device(devices, choice)]);
}

void capture_device(const Settings& settings, const std::string& choice) {
    const auto names = settings.has(option::driver) ? settings.values(option::driver)
                                                    : std::vector<std::string>{"all"};
    const std::string text = in_child_process([&] { return captured_text(names, choice); });
    if (!settings.has(capture_output)) return print(text);
    const std::string path = settings.value(capture_output);
    if (!write_all(open_file(path, O_WRONLY | O_CREAT | O_TRUNC).get(), text))
        throw Error("cannot write {}: {}", path, errno_text());
}

int devices(const Command& command) {
    const auto& operands = command.operands;
    const std::string action = operands.empty() ? "list" : operands[0];
    const std::string subject = operands.size() > 1 ? operands[1] : "";
    if (action == "capture") {
        capture_device(command.settings, subject);
    } else if (action != "list" && action != "show") {
        throw Error("clshim devices takes list, show NAME|FILE or capture, not '{}'",
                    printable(action));
    } else if (command.settings.has(option::driver) || command.settings.has(capture_output)) {
        throw Error("--driver and --output are options of clshim devices capture");
    } else if (action == "show") {
        show_devices(operands.size() > 1 ? subject : std::string(profile::default_profile));
    } else if (operands.size() > 1) {
        throw Error("clshim devices list takes no argument; did you mean show?");
    } else {
        list_devices();
    }
    return 0;
}

} // namespace

Verb devices_verb() {
    return {"devices",
            "List the built-in devices, show a profile, or capture a real device",
            "[list | show NAME|FILE | capture [DEVICE]]",
            0,
            2,
            {&option::driver, &capture_output},
            "  clshim devices\n"
            "  clshim devices show nvidia-h200\n"
            "  clshim devices show pasted-clinfo.txt\n"
            "  clshim devices capture --driver nvidia -o gpu.profile",
            devices};
}

} // namespace clshim::cli
