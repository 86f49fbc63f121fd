#include "core/support/loaded_segment.hpp"

#include <link.h>

#include <filesystem>
#include <span>

namespace clshim {

std::string LoadedSegment::path() const {
    std::error_code gone;
    return is_program() ? std::filesystem::read_symlink("/proc/self/exe", gone)
                        : std::filesystem::absolute(name, gone);
}

std::optional<LoadedSegment> segment_holding(std::uintptr_t address) {
    struct Search {
        std::uintptr_t address;
        std::optional<LoadedSegment> found;
    } search{address};
    const auto visit = [](dl_phdr_info* module, std::size_t, void* data) {
        auto& [wanted, found] = *static_cast<Search*>(data);
        for (const auto& header : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
            const std::uintptr_t start = module->dlpi_addr + header.p_vaddr;
            if (header.p_type == PT_LOAD && wanted - start < header.p_memsz)
                found = {start, header.p_memsz, module->dlpi_addr, module->dlpi_name};
        }
        return found ? 1 : 0;
    };
    dl_iterate_phdr(visit, &search);
    return search.found;
}

} // namespace clshim
