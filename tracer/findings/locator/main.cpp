// Turns return addresses into source lines. It is a program of its own, so that libdw and its
// dependencies never enter the user's process.
//
// Input: a module's path and an offset, for each address. Output: a function, a file and a line for
// each. Every field ends with a NUL.
#include <cxxabi.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tracer/findings/wrappers.hpp"

namespace clshim::findings {
namespace {

struct Frame {
    std::string symbol;
    std::string file;
    int line = 0;
};

std::string or_empty(const char* text) { return text != nullptr ? text : ""; }

Dwfl_Module* open_module(const std::string& path) {
    static const Dwfl_Callbacks callbacks{.find_elf = dwfl_build_id_find_elf,
                                          .find_debuginfo = dwfl_standard_find_debuginfo,
                                          .section_address = dwfl_offline_section_address};
    // They stay open until the process ends.
    static auto& opened = *new std::map<std::string, Dwfl_Module*>;
    const auto [module, is_new] = opened.try_emplace(path);
    if (is_new) {
        Dwfl* session = dwfl_begin(&callbacks);
        module->second = dwfl_report_elf(session, "", path.c_str(), -1, 0, true);
        dwfl_report_end(session, nullptr, nullptr);
    }
    return module->second;
}

// Adds the functions that hold `address`, innermost first. dwarf_getscopes misses those that are
// described inside a namespace or a class.
bool find_functions(Dwarf_Die& parent, Dwarf_Addr address, std::vector<Dwarf_Die>& found) {
    Dwarf_Die child;
    for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
        const int tag = dwarf_tag(&child);
        const bool within = find_functions(child, address, found);
        // A lambda is described inside a function that does not hold its code.
        if ((tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) &&
            dwarf_haspc(&child, address) > 0) {
            found.push_back(child);
            return true;
        }
        if (within) return true;
    }
    return false;
}

std::string text_attribute(Dwarf_Die& die, unsigned name) {
    Dwarf_Attribute attribute;
    return or_empty(dwarf_formstring(dwarf_attr_integrate(&die, name, &attribute)));
}

Dwarf_Word number_attribute(Dwarf_Die& die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    dwarf_formudata(dwarf_attr(&die, name, &attribute), &value);
    return value;
}

std::string full_path(Dwarf_Die& unit, const char* file) {
    if (file == nullptr) return "";
    return (std::filesystem::path(text_attribute(unit, DW_AT_comp_dir)) / file).lexically_normal();
}

// Innermost first. The last is the function that the others were inlined into.
std::vector<Frame> frames_in(Dwarf_Die& unit, Dwarf_Addr address) {
    std::vector<Frame> frames(1);
    if (Dwarf_Line* row = dwarf_getsrc_die(&unit, address)) {
        frames[0].file = full_path(unit, dwarf_linesrc(row, nullptr, nullptr));
        dwarf_lineno(row, &frames[0].line);
    }
    Dwarf_Files* files = nullptr;
    dwarf_getsrcfiles(&unit, &files, nullptr);
    std::vector<Dwarf_Die> functions;
    find_functions(unit, address, functions);
    for (Dwarf_Die& function : functions) {
        if (dwarf_tag(&function) != DW_TAG_inlined_subroutine) break;
        const std::string mangled = text_attribute(function, DW_AT_linkage_name);
        frames.back().symbol = mangled.empty() ? text_attribute(function, DW_AT_name) : mangled;
        const char* file =
            dwarf_filesrc(files, number_attribute(function, DW_AT_call_file), nullptr, nullptr);
        frames.push_back({"", full_path(unit, file),
                          static_cast<int>(number_attribute(function, DW_AT_call_line))});
    }
    return frames;
}

Frame users_frame(Dwfl_Module* module, Dwarf_Addr address) {
    if (module == nullptr) return {};
    std::vector<Frame> frames(1);
    // Clang writes no .debug_aranges, which libdw's own look-up depends on.
    Dwarf_Addr bias = 0;
    for (Dwarf_Die* unit = nullptr; (unit = dwfl_module_nextcu(module, unit, &bias)) != nullptr;) {
        if (dwarf_haspc(unit, address - bias) <= 0) continue;
        frames = frames_in(*unit, address - bias);
        break;
    }
    GElf_Off within = 0;
    GElf_Sym symbol{};
    const char* name =
        dwfl_module_addrinfo(module, address, &within, &symbol, nullptr, nullptr, nullptr);
    if (within < symbol.st_size) frames.back().symbol = or_empty(name);
    for (const Frame& frame : frames) {
        if (!is_wrapper_source(frame.file) && !is_wrapper_symbol(frame.symbol)) return frame;
    }
    return frames.back();
}

// Without its parameters, or the suffix of a clone such as ".cold".
std::string function_name(std::string symbol) {
    symbol = symbol.substr(0, symbol.find('.'));
    if (!symbol.starts_with("_Z")) return symbol;
    const std::unique_ptr<char, decltype(&free)> demangled(
        abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), free);
    std::string name = demangled ? demangled.get() : symbol;
    const std::string_view anonymous = "(anonymous namespace)::";
    for (std::size_t at = 0; (at = name.find(anonymous, at)) != name.npos;)
        name.erase(at, anonymous.size());
    int depth = 0;
    for (std::size_t at = name.rfind(')'); at != name.npos; --at) {
        depth += static_cast<int>(name[at] == ')') - static_cast<int>(name[at] == '(');
        if (depth == 0) return name.substr(0, at);
    }
    return name;
}

} // namespace
} // namespace clshim::findings

int main() {
    using namespace clshim::findings;
    // With this, libdw would ask servers for debug information.
    unsetenv("DEBUGINFOD_URLS");
    std::string path;
    std::string offset;
    while (std::getline(std::cin, path, '\0') && std::getline(std::cin, offset, '\0')) {
        // The call lies before its return address.
        const Frame frame = users_frame(open_module(path), std::stoull(offset) - 1);
        std::cout << function_name(frame.symbol) << '\0' << frame.file << '\0' << frame.line
                  << '\0';
    }
}
