#include "core/frontend/reader/builtins.hpp"

#include <algorithm>
#include <span>

#include "core/frontend/module.hpp"
#include "core/support/text.hpp"

namespace clshim::frontend {
namespace {

// What Clang turns language features into, and the libraries that drivers link in.
constexpr std::string_view runtime_prefixes[] = {
    "llvm.",        "__builtin_",       "__translate_sampler",
    "__read_pipe",  "__write_pipe",     "__reserve_",
    "__commit_",    "__get_pipe_",      "__work_group_",
    "__sub_group_", "__to_global",      "__to_local",
    "__to_private", "__enqueue_kernel", "__get_kernel_",
    "__cxa_",       "__dso_handle",     "__nv_",
    "__nvvm_",      "__ocml_",          "__ockl_",
    "__oclc_",      "__spirv_",         "__printf_",
};

// Families whose names are pasted together by macros, or that programs declare for themselves.
constexpr std::string_view overloaded_prefixes[] = {
    "__", "intel_", "amd_", "arm_", "qcom_", "clock_read_", "sub_group_", "work_group_"};

bool has_prefix(std::string_view name, std::span<const std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

} // namespace

Builtins::Builtins(std::string_view declarations) {
    for (const std::string_view word : split(declarations, " \t\r\n(),*")) words_.emplace(word);
}

bool Builtins::contains(std::string_view symbol) const {
    const std::string_view name = source_name(symbol);
    if (name == symbol) return name == "printf" || has_prefix(name, runtime_prefixes);
    return words_.empty() || words_.contains(std::string(name)) ||
           has_prefix(name, overloaded_prefixes);
}

} // namespace clshim::frontend
