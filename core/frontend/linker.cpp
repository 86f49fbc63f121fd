#include "core/frontend/linker.hpp"

#include <fmt/core.h>

namespace clshim::frontend {
namespace {

std::string location_of(const Module& module, const std::string& symbol) {
    const auto found = module.locations.find(symbol);
    return found == module.locations.end() ? "" : found->second;
}

std::string symbol_error(const Module& module, const std::string& symbol, std::string_view what) {
    const std::string location = location_of(module, symbol);
    return fmt::format("{}{}error: '{}' {}\n", location, location.empty() ? "" : ": ",
                       source_name(symbol), what);
}

} // namespace

std::string merge_modules(std::span<const std::shared_ptr<const Module>> inputs, Module& output) {
    std::string errors;
    std::set<std::string_view> seen;
    const auto add = [&](const Module& input, const std::string& symbol, auto& list) {
        if (!seen.insert(symbol).second) return false;
        list.push_back(symbol);
        output.locations.emplace(symbol, location_of(input, symbol));
        return true;
    };
    output.argument_info = true;
    for (const auto& input : inputs) {
        for (const std::string& symbol : input->defined) {
            if (!add(*input, symbol, output.defined))
                errors += symbol_error(*input, symbol, "is defined in more than one program");
        }
        output.kernels.insert(output.kernels.end(), input->kernels.begin(), input->kernels.end());
        output.global_variable_size += input->global_variable_size;
        output.prints |= input->prints;
        output.argument_info &= input->argument_info || input->kernels.empty();
    }
    for (const auto& input : inputs)
        for (const std::string& symbol : input->weak) add(*input, symbol, output.weak);
    for (const auto& input : inputs)
        for (const std::string& symbol : input->undefined) add(*input, symbol, output.undefined);
    return errors;
}

std::string undefined_symbol_errors(const Module& module) {
    std::string errors;
    for (const std::string& symbol : module.undefined)
        errors += symbol_error(module, symbol, "is used but undefined");
    return errors;
}

} // namespace clshim::frontend
