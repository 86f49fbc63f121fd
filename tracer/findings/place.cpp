#include "tracer/findings/place.hpp"

#include <atomic>
#include <charconv>
#include <sstream>

#include "core/support/error.hpp"
#include "core/support/layout.hpp"
#include "core/support/output.hpp"
#include "core/support/process.hpp"
#include "tracer/findings/modules.hpp"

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
    const CodeModule* module = code_module(site);
    if (module == nullptr) return {.offset = to_word(site)};
    return {.module = module->path, .offset = to_word(site) - module->bias};
}

void locate(const std::vector<Place*>& places) {
    if (places.empty()) return;
    std::string questions;
    for (const Place* place : places)
        questions += place->module + '\0' + std::to_string(place->offset) + '\0';
    std::istringstream answers;
    try {
        answers.str(run_child({{layout::private_file("clshim-locate")}, questions}).output);
    } catch (const Error& error) {
        static std::atomic<bool> said = false;
        if (!said.exchange(true)) say_note(fmt::format("no source lines: {}", error.what()));
    }
    for (Place* place : places) {
        std::string line;
        for (std::string* field : {&place->function, &place->file, &line})
            std::getline(answers, *field, '\0');
        std::from_chars(line.data(), line.data() + line.size(), place->line);
    }
}

} // namespace clshim::findings
