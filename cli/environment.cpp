#include "cli/environment.hpp"

#include <unistd.h>

#include "core/drivers/discovery.hpp"
#include "core/drivers/loader_search.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/layout.hpp"
#include "core/support/text.hpp"

namespace clshim::cli {
namespace {

constexpr std::array loader_variables{"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES"};

std::string saved_name(std::string_view name) {
    return std::string(saved_variable_prefix).append(name);
}

// The one spelling that every loader takes: a directory with a final slash, and absolute paths.
void use_directory(Environment& environment, const std::string& directory) {
    environment.set("OCL_ICD_VENDORS", directory);
    environment.unset("OCL_ICD_FILENAMES");
}

void list_only(Environment& environment, const std::string& directory,
               const std::vector<drivers::Listing>& listings) {
    make_directories(directory);
    for (std::size_t i = 0; i < listings.size(); ++i)
        replace_file(fmt::format("{}/{:03}.icd", directory, i), listings[i].library + '\n');
    use_directory(environment, directory + '/');
}

// Any loader that the program starts then finds clshim and nothing else.
void become_the_icd(Environment& environment, const std::string& session, bool mock) {
    for (const char* name : loader_variables)
        environment.set(saved_name(name), environment.get(name));
    // Writing and removing a directory is a tenth of a short mocked run. A traced one needs its
    // own, by which the library tells the launcher's value from one that the program has set.
    if (mock && layout::icd_file_is_current())
        return use_directory(environment, layout::vendor_directory());
    list_only(environment, session + "/vendors", {{layout::library()}});
}

// A cached binary does not say what source it came from. And the mock has the captured device's
// name, so its binaries would take the place of the real ones.
void switch_off_binary_caches(Environment& environment) {
    environment.set("PYOPENCL_NO_CACHE", "1");
    environment.set("OPENCV_OPENCL_CACHE_ENABLE", "0");
}

void preload(Environment& environment, const std::string& library) {
    // LD_PRELOAD splits at spaces too; a bare name is found through LD_LIBRARY_PATH.
    environment.prepend("LD_PRELOAD", library.find(' ') == std::string::npos
                                          ? library
                                          : library.substr(library.rfind('/') + 1));
    // Otherwise a program built with GCC's AddressSanitizer refuses to start under any preload.
    environment.prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
}

void preload_library(Environment& environment) {
    const std::string aliases = layout::loader_alias_directory();
    if (aliases.find_first_of(":;") != std::string::npos)
        throw Error("clshim cannot run from {}: search paths cannot hold ':' or ';'", aliases);
    environment.prepend("LD_LIBRARY_PATH", aliases);
    preload(environment, layout::library());
}

// It goes in front of any allocator that the user preloads, and forwards to it.
void preload_heap(Environment& environment) {
    const std::string library = layout::private_file("libclshim-heap.so");
    if (library.find(' ') != std::string::npos)
        environment.prepend("LD_LIBRARY_PATH", library.substr(0, library.rfind('/')));
    preload(environment, library);
}

} // namespace

Environment::Environment() {
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view text = *entry;
        const auto equals = text.find('=');
        if (equals != std::string_view::npos)
            variables_.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
    for (const char* name : loader_variables) {
        const auto saved = variables_.extract(saved_name(name));
        if (saved) saved.mapped().empty() ? unset(name) : set(name, saved.mapped());
    }
    remove("LD_PRELOAD", "libclshim");
    remove("OPENCL_LAYERS", "libclshim");
    remove("LD_LIBRARY_PATH", "/clshim/loader");
}

std::string Environment::get(const std::string& name) const {
    const auto found = variables_.find(name);
    return found != variables_.end() ? found->second : "";
}

void Environment::prepend(const std::string& name, const std::string& entry) {
    const std::string rest = get(name);
    set(name, rest.empty() ? entry : entry + ':' + rest);
}

void Environment::remove(const std::string& name, std::string_view part) {
    const std::string list = get(name);
    if (list.find(part) == std::string::npos) return;
    unset(name);
    const auto entries = split(list, name == "LD_PRELOAD" ? ": " : ":");
    for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
        if (entry->find(part) == std::string_view::npos) prepend(name, std::string(*entry));
    }
}

std::vector<std::string> Environment::entries() const {
    std::vector<std::string> entries;
    entries.reserve(variables_.size());
    for (const auto& [name, value] : variables_)
        entries.push_back(fmt::format("{}={}", name, value));
    return entries;
}

Environment environment_for(Settings settings) {
    Environment environment;
    const std::string session = settings.value(option::session);
    const bool mock = settings.has(option::device) || settings.has(option::results);
    const std::string via = mock ? "preload" : settings.value(option::via);
    if (!mock && settings.has(option::driver))
        list_only(environment, session + "/drivers",
                  drivers::resolve(settings.values(option::driver)));
    if (!mock && !settings.has(option::driver)) settings.set(option::driver, {"all"});

    if (settings.has(option::capture) || settings.has(option::results))
        switch_off_binary_caches(environment);

    // The default uses all three ways in, because each sees some clients that the others miss.
    if (settings.value(option::check) == "deep") preload_heap(environment);
    if (via == "preload") preload_library(environment);
    if (via != "layer") become_the_icd(environment, session, mock);
    if (via != "icd" && !mock) environment.prepend("OPENCL_LAYERS", layout::library());
    if (via == "preload" && !mock) {
        if (const std::string loader = drivers::system_loader(); !loader.empty())
            settings.set(option::loader, {loader});
    }
    for (const Option* option : option::all) {
        const std::string name = Settings::variable_name(*option);
        settings.has(*option) ? environment.set(name, settings.variable_value(*option))
                              : environment.unset(name);
    }
    return environment;
}

} // namespace clshim::cli
