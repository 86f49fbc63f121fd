// Fails to compile if functions.txt disagrees with the installed Khronos headers. The exported
// functions are checked exactly as well, by being defined under the headers' own prototypes.
#include <cstddef>

#include "core/api/arguments.hpp"

// It has to follow the settings in opencl.hpp.
#include <CL/cl_icd.h>

namespace clshim::api {
namespace {

template <class A, class B>
constexpr bool same_class() {
    if constexpr (std::is_void_v<A> || std::is_void_v<B>) {
        return std::is_same_v<A, B>;
    } else {
        return std::is_pointer_v<A> == std::is_pointer_v<B> && sizeof(A) == sizeof(B); // NOLINT
    }
}

// Extension types come and go between header versions, so the description uses plain equivalents.
template <class Declared, class Described>
constexpr bool same_abi = false;

// NOLINTBEGIN(misc-redundant-expression): the fold is over different types.
template <class R, class... A, class S, class... B>
requires(sizeof...(A) ==
         sizeof...(B)) constexpr bool same_abi<R(A...), S(B...)> = same_class<R, S>() &&
                                                                   (same_class<A, B>() && ...);
// NOLINTEND(misc-redundant-expression)

#include "generated/header_checks.inc"

} // namespace
} // namespace clshim::api
