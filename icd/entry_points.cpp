// An entry point for each function at each door, and the exported cl* symbols.
#include "generated/signatures.hpp"
#include "icd/entry.hpp"
#include "icd/shortcut.hpp"

namespace clshim::icd {
namespace {

template <Door door, const api::Signature& signature, class Function>
struct EntryPoint;

template <Door door, const api::Signature& signature, class Result, class... Args>
struct EntryPoint<door, signature, Result(Args...)> {
    // Loaders look these two up in every ICD, so a call may come from below rather than from above.
    static constexpr bool loaders_call_it = signature.id == api::GetExtensionFunctionAddress::id ||
                                            signature.id == api::GetPlatformInfo::id;

    [[gnu::always_inline]] static Result run(const void* site, Args... args) {
        if constexpr (door == Door::layer || (door == Door::exported && !loaders_call_it)) {
            if (this_thread.inside || idle.load(std::memory_order_relaxed)) {
                const FunctionTable& below = door == Door::layer ? layer_target : loader_functions;
                if (void* next = below[index_of(signature.id)].load(std::memory_order_acquire)) {
                    return reinterpret_cast<Result (*)(Args...)>(next)(args...);
                }
            }
        }
        std::array<Word, sizeof...(Args) + 1> words{to_word(args)...};
        if constexpr (door == Door::icd && has_shortcut(signature)) {
            if (idle.load(std::memory_order_relaxed)) {
                if (void* function = take_shortcut<signature>(words.data(), words.back())) {
                    return from_word<Result>(
                        Typed<Result(Args...)>::invoke(function, words.data()));
                }
            }
        }
        return from_word<Result>(
            enter(signature, door, site, words.data(), Typed<Result(Args...)>::invoke));
    }

    static Result call(Args... args) { return run(__builtin_return_address(0), args...); }
};

template <Door door, const api::Signature& signature, class Call>
void add_entry_point(std::array<void*, api::call_id_limit>& table) {
    if constexpr (door == Door::extension || signature.role == api::Role::slot) {
        table[index_of(signature.id)] =
            reinterpret_cast<void*>(&EntryPoint<door, signature, typename Call::Function>::call);
    }
}

template <Door door>
void* const* table_of() {
    static const auto table = [] {
        std::array<void*, api::call_id_limit> filled{};
#define CLSHIM_FUNCTION(Call, name) add_entry_point<door, api::described::name, api::Call>(filled);
#define CLSHIM_EXPORT(...)
#include "generated/entries.inc"
#undef CLSHIM_FUNCTION
#undef CLSHIM_EXPORT
        return filled;
    }();
    return table.data();
}

} // namespace

void* const* entry_points(Door door) {
    if (door == Door::layer) return table_of<Door::layer>();
    return door == Door::icd ? table_of<Door::icd>() : table_of<Door::extension>();
}

} // namespace clshim::icd

#define CLSHIM_FUNCTION(...)
#define CLSHIM_EXPORT(Result, name, parameters, ...)                                               \
    extern "C" Result name parameters {                                                            \
        using namespace clshim;                                                                    \
        return icd::EntryPoint<icd::Door::exported, api::described::name, Result parameters>::run( \
            __builtin_return_address(0) __VA_OPT__(, ) __VA_ARGS__);                               \
    }
#include "generated/entries.inc"
#undef CLSHIM_FUNCTION
#undef CLSHIM_EXPORT
