#include "core/support/layout.hpp"

#include <dlfcn.h>
#include <link.h>

#include <array>
#include <climits>
#include <filesystem>

#include "core/support/error.hpp"
#include "core/support/files.hpp"

namespace clshim::layout {
namespace {

// Every module sits directly in PREFIX/bin or PREFIX/lib.
std::filesystem::path prefix() {
    return std::filesystem::path(this_module()).parent_path().parent_path();
}

} // namespace

std::string this_module() {
    static const auto* const path = [] {
        Dl_info info{};
        link_map* module = nullptr;
        dladdr1(reinterpret_cast<void*>(&this_module), &info, reinterpret_cast<void**>(&module),
                RTLD_DL_LINKMAP);
        std::filesystem::path file = module->l_name[0] == '\0' ? "/proc/self/exe" : module->l_name;
        // The program may have changed directory since the library was loaded.
        std::array<char, 2 * PATH_MAX> origin{};
        if (file.is_relative() && dlinfo(module, RTLD_DI_ORIGIN, origin.data()) == 0)
            file = origin.data() / file.filename();
        return new std::string(std::filesystem::weakly_canonical(file));
    }();
    return *path;
}

std::string library() { return prefix() / "lib/libclshim.so"; }

std::string loader_alias_directory() { return private_file("loader"); }

std::string vendor_directory() { return prefix() / "share/clshim/vendors/"; }

bool icd_file_is_current() {
    try {
        return read_file(vendor_directory() + "clshim.icd", PATH_MAX) == library() + '\n';
    } catch (const Error&) {
        return false;
    }
}

std::string private_file(std::string_view name) { return prefix() / "lib/clshim" / name; }

} // namespace clshim::layout
