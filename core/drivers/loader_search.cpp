#include "core/drivers/loader_search.hpp"

#include <dlfcn.h>
#include <link.h>

#include <span>

#include "core/drivers/vendor_icd.hpp"
#include "core/support/files.hpp"

namespace clshim::drivers {

void* open_loader(const std::string& path, int flags) {
    void* library = path.empty() ? nullptr : dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL | flags);
    const bool usable =
        library != nullptr && !is_clshim(library) && dlsym(library, "clGetPlatformIDs") != nullptr;
    return usable ? library : nullptr;
}

std::vector<std::string> search_path_of(const void* address) {
    Dl_info symbol{};
    void* module = nullptr;
    Dl_serinfo size{};
    if (dladdr1(address, &symbol, &module, RTLD_DL_LINKMAP) == 0 ||
        dlinfo(module, RTLD_DI_SERINFOSIZE, &size) != 0)
        return {};
    std::vector<Dl_serinfo> storage(size.dls_size / sizeof size + 1, size);
    dlinfo(module, RTLD_DI_SERINFO, storage.data());
    std::vector<std::string> directories;
    for (const Dl_serpath& entry : std::span(&storage[0].dls_serpath[0], size.dls_cnt))
        directories.emplace_back(entry.dls_name);
    return directories;
}

std::string system_loader() {
    void* library = open_loader("libOpenCL.so.1");
    for (const std::string& directory : search_path_of(reinterpret_cast<void*>(&system_loader))) {
        if (library == nullptr) library = open_loader(directory + "/libOpenCL.so.1");
    }
    link_map* module = nullptr;
    return library != nullptr && dlinfo(library, RTLD_DI_LINKMAP, &module) == 0
               ? absolute_path(module->l_name)
               : "";
}

} // namespace clshim::drivers
