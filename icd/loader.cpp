#include "icd/loader.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>

#include "core/drivers/loader_search.hpp"
#include "core/support/error.hpp"
#include "icd/assembly.hpp"
#include "icd/entry.hpp"

namespace clshim::icd {

constinit std::atomic<LoaderLink> loader_link = LoaderLink::unknown;

namespace {

using drivers::open_loader;
using drivers::search_path_of;

// RTLD_NEXT would miss one that a Python module brought in, or that a wheel renamed.
void* loaded_loader() {
    std::vector<std::string> paths;
    dl_iterate_phdr(
        [](dl_phdr_info* module, std::size_t, void* found) {
            const std::string_view path = module->dlpi_name;
            if (path.substr(path.rfind('/') + 1).starts_with("libOpenCL"))
                static_cast<decltype(paths)*>(found)->emplace_back(path);
            return 0;
        },
        &paths);
    for (const std::string& path : paths) {
        if (void* library = open_loader(path, RTLD_NOLOAD)) return library;
    }
    return nullptr;
}

// The launcher's LD_LIBRARY_PATH comes before a caller's DT_RUNPATH, and so hid the loader there.
void* callers_loader(const void* site) {
    const auto common = search_path_of(reinterpret_cast<void*>(&callers_loader));
    for (const std::string& directory : search_path_of(site)) {
        if (std::ranges::count(common, directory) > 0) continue;
        if (void* library = open_loader(directory + "/libOpenCL.so.1")) return library;
    }
    return nullptr;
}

// The launcher points OCL_ICD_VENDORS at clshim, to catch loaders that a program bundles. The
// loader below us must find the user's own drivers, so it starts with the user's values. Swapping
// single entries is safe beside other threads' getenv, which setenv is not.
class UsersLoaderVariables {
public:
    UsersLoaderVariables() {
        // A program that set the variable itself is obeyed.
        const std::string ours = "OCL_ICD_VENDORS=" + settings().value(option::session);
        for (char** entry = environ; settings().has(option::session) && *entry != nullptr;
             ++entry) {
            if (std::string_view(*entry).starts_with(ours))
                swaps_.emplace_back(*entry, hidden_.data());
        }
        for (char** entry = environ; !swaps_.empty() && *entry != nullptr; ++entry) {
            const std::string_view text = *entry;
            if (text.starts_with(saved_variable_prefix) && !text.ends_with('='))
                swaps_.emplace_back(*entry, *entry + saved_variable_prefix.size());
        }
        for (const auto& [before, after] : swaps_) replace_entry(before, after);
    }
    ~UsersLoaderVariables() {
        for (const auto& [before, after] : swaps_) replace_entry(after, before);
    }

private:
    static void replace_entry(const char* from, char* to) {
        for (char** entry = environ; *entry != nullptr; ++entry) {
            if (*entry == from) *entry = to;
        }
    }

    static inline std::array<char, 16> hidden_{"CLSHIM_SAVED_="};
    std::vector<std::pair<char*, char*>> swaps_;
};

void start_loader(const void* site) {
    void* library = loaded_loader();
    if (library == nullptr) library = callers_loader(site);
    if (library == nullptr) library = open_loader(settings().value(option::loader));
    if (library == nullptr) library = open_loader(drivers::system_loader());
    if (library == nullptr)
        throw Error("found no OpenCL loader (libOpenCL.so.1) to forward to; to run without one, "
                    "use clshim mock");
    for (const api::Signature* slot : api::signatures().first(api::dispatch_slots)) {
        void* function = dlsym(library, std::string(slot->name).c_str());
        loader_functions[index_of(slot->id)] = function;
    }
    const UsersLoaderVariables restored;
    cl_uint count = 0;
    reinterpret_cast<api::GetPlatformIDs::Function*>(loader_functions[0].load())(0, nullptr,
                                                                                 &count);
}

} // namespace

void find_and_start_loader(const void* site) {
    static std::once_flag once;
    std::call_once(once, [site] {
        const Settings& chosen = settings();
        const bool replace = !chosen.has(option::loader) &&
                             (chosen.has(option::device) || chosen.has(option::driver) ||
                              chosen.has(option::results));
        if (!replace) or_stop([site] { start_loader(site); });
        loader_link = replace ? LoaderLink::replaced : LoaderLink::connected;
    });
}

} // namespace clshim::icd
