#include "tracer/findings/wrappers.hpp"

#include <algorithm>
#include <initializer_list>

namespace clshim::findings {
namespace {

using Parts = std::initializer_list<std::string_view>;

bool starts_with_any(std::string_view text, Parts starts) {
    return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

bool contains_any(std::string_view text, Parts parts) {
    return std::ranges::any_of(parts, [&](auto part) { return text.find(part) != text.npos; });
}

} // namespace

bool is_wrapper_symbol(std::string_view symbol) {
    if (!symbol.starts_with("_Z")) return symbol == "_start";
    // Past the marks of a local or nested name and of a member function's qualifiers.
    symbol.remove_prefix(std::min(symbol.size(), symbol.find_first_not_of("ZNKVRO", 2)));
    // The last three are Rust's bindings.
    if (starts_with_any(
            symbol, {"2cl", "5boost7compute", "8viennacl3ocl", "3cl3", "7opencl3", "8ocl_core"}))
        return true;
    // OpenCV binds each function in its first call.
    if (symbol.starts_with("12_GLOBAL__N_1")) return contains_any(symbol, {"opencl_fn"});
    // The optimiser puts the user's own code into whatever runs a lambda ("Ul", or Clang's "$_")
    // or a function object.
    return starts_with_any(symbol, {"St", "Sa", "9__gnu_cxx"}) &&
           !contains_any(symbol, {"Ul", "$_", "_Function_handler", "10__function", "_State_impl",
                                  "__thread_proxy"});
}

bool is_wrapper_source(std::string_view path) {
    const std::string_view name = path.substr(path.rfind('/') + 1);
    return name == "opencl.hpp" || name == "cl2.hpp" || name == "cl.hpp" ||
           contains_any(path, {"/boost/compute/", "/viennacl/ocl/", "/include/c++/"});
}

bool is_wrapper_module(std::string_view path) {
    return starts_with_any(path.substr(path.rfind('/') + 1),
                           {"libOpenCL.", "libclshim.", "libstdc++.", "libc++.", "libc.so"});
}

} // namespace clshim::findings
