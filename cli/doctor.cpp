// What is on this machine, and what works with it. Each verdict comes from trying.
#include <dlfcn.h>
#include <sys/stat.h>

#include "cli/child.hpp"
#include "cli/launch.hpp"
#include "core/api/description.hpp"
#include "core/drivers/loader_search.hpp"
#include "core/drivers/vendor_icd.hpp"
#include "core/frontend/compiler.hpp"
#include "core/profile/capture.hpp"
#include "core/settings/session.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/layout.hpp"
#include "core/support/text.hpp"
#include "generated/calls.hpp"

namespace clshim::cli {
namespace {

// Doctor runs itself with this flag, as a program that opens the loader at run time.
constexpr Option probe_flag{
    "probe", option::both, option::flag, "",
    "Only create a context, as a program would, and exit with 0 if that works"};

void print_row(std::string_view topic, std::string_view text) {
    print(fmt::format("{:<22}{}\n", topic, printable(text)));
}

template <class Query, class Handle>
std::string ask_text(Query* query, Handle handle, cl_uint name) {
    std::array<char, 1024> text{};
    query(handle, name, text.size() - 1, text.data(), nullptr);
    return text.data();
}

std::string describe_driver(const drivers::Listing& listing) {
    std::string text;
    for (const drivers::VendorPlatform& platform : open_platforms(listing)) {
        text += fmt::format(
            "{}{}\n",
            ask_text(platform.function<api::GetPlatformInfo>(), platform.handle, CL_PLATFORM_NAME),
            platform.icd2 ? " (cl_khr_icd 2.0)" : "");
        const auto devices = profile::devices_of(platform);
        if (devices.empty()) text += "  no device\n";
        for (cl_device_id device : devices) {
            auto* query = platform.function<api::GetDeviceInfo>();
            text += fmt::format("  {}, {}\n", ask_text(query, device, CL_DEVICE_NAME),
                                ask_text(query, device, CL_DEVICE_VERSION));
        }
    }
    return text;
}

void report_drivers() {
    const auto listings = drivers::discover();
    if (listings.empty())
        print_row("Driver", "none; clshim mock needs none, and pocl-opencl-icd is one for the CPU");
    for (const drivers::Listing& listing : listings) {
        print_row("Driver", fmt::format("{}, from {}", listing.library, listing.listed_in));
        try {
            const std::string text = in_child_process([&] { return describe_driver(listing); });
            for (const auto line : split(text, "\n")) print_row("", line);
        } catch (const Error& error) {
            print_row("", error.what());
        }
    }
}

bool report_compiler() {
    const auto profiles = profile::load(std::string(profile::default_profile));
    const auto outcome =
        frontend::build(profile::DeviceInfo(profiles[0]), "kernel void k() {}", "");
    print_row("Kernel compiler", outcome.module ? frontend::clang_path() : trim(outcome.log));
    return outcome.module != nullptr;
}

void report_icd_file() {
    const std::string path = layout::vendor_directory() + "clshim.icd";
    try {
        if (!layout::icd_file_is_current()) {
            replace_file(path, layout::library() + '\n');
            chmod(path.c_str(), 0644);
        }
        print_row("Without the launcher", "OCL_ICD_VENDORS=" + layout::vendor_directory());
    } catch (const Error& error) {
        print_row("Without the launcher", error.what());
    }
}

int probe() {
    void* loader = dlopen("libOpenCL.so.1", RTLD_LAZY);
    if (loader == nullptr) return 1;
    const auto function = [loader]<class Call>(Call) {
        return reinterpret_cast<typename Call::Function*>(
            dlsym(loader, std::string(signature_of(Call::id).name).c_str()));
    };
    std::array<cl_platform_id, 16> platforms{};
    function(api::GetPlatformIDs{})(platforms.size(), platforms.data(), nullptr);
    for (cl_platform_id platform : platforms) {
        if (platform == nullptr) break;
        const std::array<cl_context_properties, 3> properties{
            CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform), 0};
        cl_context context = function(api::CreateContextFromType{})(
            properties.data(), CL_DEVICE_TYPE_ALL, nullptr, nullptr, nullptr);
        if (context != nullptr) return function(api::ReleaseContext{})(context);
    }
    return 1;
}

// Empty if it works.
std::string try_launch(Option::Verbs verb, const std::string& via) {
    try {
        Settings settings;
        settings.set(option::via, {via});
        settings.set(option::log, {"off"});
        settings.set(option::check, {"off"});
        settings = prepare(settings, verb);
        const Session session(settings);
        if (run_program({layout::this_module(), "doctor", "--probe"}, environment_for(settings)) !=
            0)
            return "no context could be created";
        return session::has_word(settings, session::called) ? "" : "the loader ignores it";
    } catch (const Error& error) {
        return error.what();
    }
}

bool report_launch(Option::Verbs verb, const std::string& via) {
    const std::string problem = try_launch(verb, via);
    print_row(verb == Option::Verbs::mock ? "mock" : "trace --via " + via,
              problem.empty() ? "works" : "does not work: " + problem);
    return problem.empty();
}

int doctor(const Command& command) {
    if (command.settings.has(probe_flag)) return probe();
    print_row("clshim " CLSHIM_VERSION, layout::library());
    report_icd_file();
    const std::string loader = drivers::system_loader();
    print_row("Loader", loader.empty() ? "none; the launcher takes its place" : loader);
    for (const char* name :
         {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_VENDOR_PATH", "OPENCL_LAYERS"}) {
        if (const char* value = getenv(name)) print_row("", fmt::format("{}={}", name, value));
    }
    report_drivers();
    const bool compiles = report_compiler();
    const bool mocks = report_launch(Option::Verbs::mock, "preload");
    for (const auto via : split(option::via.placeholder, "|"))
        report_launch(Option::Verbs::trace, std::string(via));
    return compiles && mocks ? 0 : 1;
}

} // namespace

Verb doctor_verb() {
    return {"doctor",
            "Say which loader and drivers are here, and what works",
            "",
            0,
            0,
            {&probe_flag},
            "  clshim doctor",
            doctor};
}

} // namespace clshim::cli
