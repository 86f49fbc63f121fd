#include "tracer/findings/place.hpp"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>

#include <fmt/core.h>

#include "core/api/arguments.hpp"

namespace clshim::findings {
namespace {

std::string_view last_component(std::string_view path) { return path.substr(path.rfind('/') + 1); }

} // namespace

std::string Place::position() const {
    if (line != 0) return fmt::format("{}:{}", last_component(file), line);
    if (module.empty()) return fmt::format("{:#x}", offset);
    return fmt::format("{}+{:#x}", last_component(module), offset);
}

std::string Place::text() const {
    return function.empty() ? position() : fmt::format("{} ({})", function, position());
}

Place module_place(const void* site) {
    Dl_info info{};
    link_map* module = nullptr;
    if (dladdr1(site, &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0)
        return {.offset = to_word(site)};
    std::error_code ignored;
    const std::string path =
        module->l_name[0] != '\0'
            ? module->l_name
            : std::filesystem::read_symlink("/proc/self/exe", ignored).string();
    return {.module = path, .offset = to_word(site) - module->l_addr};
}

} // namespace clshim::findings
