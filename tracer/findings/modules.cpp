// Wrappers are told by the ELF symbol table, which takes microseconds to read: a run with no
// finding must not pay for debug information.
#include "tracer/findings/modules.hpp"

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <optional>
#include <span>

#include "core/model/lock.hpp"
#include "core/support/files.hpp"
#include "core/support/loaded_segment.hpp"
#include "tracer/findings/wrappers.hpp"

namespace clshim::findings {
namespace {

// Empty unless it lies within the file.
template <class T>
std::span<const T> elf_array(std::string_view file, Word offset, Word bytes) {
    if (offset > file.size() || bytes > file.size() - offset || offset % alignof(T) != 0) return {};
    return {reinterpret_cast<const T*>(file.data() + offset), bytes / sizeof(T)};
}

std::vector<CodeModule::Range> wrapper_functions(std::string_view file) {
    const auto header = elf_array<Elf64_Ehdr>(file, 0, sizeof(Elf64_Ehdr));
    if (header.empty()) return {};
    const auto sections =
        elf_array<Elf64_Shdr>(file, header[0].e_shoff, header[0].e_shnum * sizeof(Elf64_Shdr));
    auto table = std::ranges::find(sections, SHT_SYMTAB, &Elf64_Shdr::sh_type);
    if (table == sections.end())
        table = std::ranges::find(sections, SHT_DYNSYM, &Elf64_Shdr::sh_type);
    if (table == sections.end() || table->sh_link >= sections.size()) return {};
    const Elf64_Shdr& strings = sections[table->sh_link];
    const auto names = elf_array<char>(file, strings.sh_offset, strings.sh_size);
    if (names.empty() || names.back() != '\0') return {};

    std::vector<CodeModule::Range> ranges;
    for (const Elf64_Sym& symbol : elf_array<Elf64_Sym>(file, table->sh_offset, table->sh_size)) {
        if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size != 0 &&
            symbol.st_name < names.size() && is_wrapper_symbol(&names[symbol.st_name]))
            ranges.push_back({symbol.st_value, symbol.st_value + symbol.st_size});
    }
    std::ranges::sort(ranges, {}, &CodeModule::Range::start);
    return ranges;
}

std::vector<CodeModule::Range> read_wrappers(const std::string& path) {
    if (is_wrapper_module(path)) return {{0, ~Word{0}}};
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    const auto size = static_cast<std::size_t>(lseek(file.get(), 0, SEEK_END));
    void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
    if (bytes == MAP_FAILED) return {};
    auto ranges = wrapper_functions({static_cast<const char*>(bytes), size});
    munmap(bytes, size);
    return ranges;
}

} // namespace

bool CodeModule::in_wrapper(const void* site) const {
    // A return address may lie just past the end of its function.
    const Word call = to_word(site) - 1 - bias;
    const auto after = std::ranges::upper_bound(wrappers, call, {}, &Range::start);
    return after != wrappers.begin() && call < after[-1].end;
}

const CodeModule* code_module(const void* site) {
    static auto* const known = new std::deque<CodeModule>;
    const Word address = to_word(site);
    const auto loaded = segment_holding(address);
    {
        const ModelLock lock;
        for (const CodeModule& each : *known) {
            if (address < each.code.start || address >= each.code.end) continue;
            if (!loaded ||
                (loaded->bias == each.bias && loaded->start + loaded->size == each.code.end))
                return &each;
        }
    }
    if (!loaded) return nullptr;
    CodeModule module{loaded->path(),
                      loaded->is_program(),
                      loaded->bias,
                      {loaded->start, loaded->start + loaded->size}};
    module.wrappers = read_wrappers(module.path);
    const ModelLock lock;
    return &known->emplace_front(std::move(module));
}

} // namespace clshim::findings
