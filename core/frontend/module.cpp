#include "core/frontend/module.hpp"

#include <algorithm>
#include <charconv>

namespace clshim::frontend {

const KernelInfo* Module::find_kernel(std::string_view name) const {
    const auto found = std::ranges::find(kernels, name, &KernelInfo::name);
    return found == kernels.end() ? nullptr : &*found;
}

std::string_view source_name(std::string_view symbol) {
    if (!symbol.starts_with("_Z")) return symbol;
    std::size_t length = 0;
    const auto [name, error] =
        std::from_chars(symbol.data() + 2, symbol.data() + symbol.size(), length);
    if (error != std::errc()) return symbol;
    return symbol.substr(static_cast<std::size_t>(name - symbol.data()), length);
}

} // namespace clshim::frontend
