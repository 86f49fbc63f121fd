#include "core/frontend/reader/access.hpp"

#include <algorithm>
#include <unordered_set>

namespace clshim::frontend {
namespace {

constexpr Access untouched{Use::no, Use::no};
constexpr Access reading{Use::yes, Use::no};
constexpr Access writing{Use::no, Use::yes};
constexpr Access updating{Use::yes, Use::yes};
constexpr Access unknown_access{Use::maybe, Use::maybe};

Access either(Access a, Access b) {
    return {std::max(a.reads, b.reads), std::max(a.writes, b.writes)};
}

Access at_most_maybe(Access access) {
    return {std::min(access.reads, Use::maybe), std::min(access.writes, Use::maybe)};
}

struct BuiltinAccess {
    std::string_view prefix;
    Access first; // Through the first argument.
    Access others;
};

// Built-ins have no body to look into. The first row that matches counts.
constexpr BuiltinAccess builtin_accesses[] = {
    {"vload", reading, reading},
    {"vstore", writing, writing},
    {"read_image", reading, untouched},
    {"write_image", writing, untouched},
    {"get_image_", untouched, untouched},
    {"async_work_group_", writing, reading},
    {"prefetch", untouched, untouched},
    {"atomic_load", reading, unknown_access},
    {"atomic_store", writing, unknown_access},
    {"atomic_init", writing, unknown_access},
    {"atomic_flag_clear", writing, unknown_access},
    {"atomic_compare_exchange", updating, {Use::yes, Use::maybe}},
    // What an exchange reads matters only if its result is used.
    {"atomic_exchange", {Use::maybe, Use::yes}, unknown_access},
    {"atomic_xchg", {Use::maybe, Use::yes}, unknown_access},
    {"atom_xchg", {Use::maybe, Use::yes}, unknown_access},
    {"atomic_", updating, unknown_access},
    {"atom_", updating, unknown_access},
    {"fract", writing, writing},
    {"frexp", writing, writing},
    {"lgamma_r", writing, writing},
    {"modf", writing, writing},
    {"remquo", writing, writing},
    {"sincos", writing, writing},
    {"intel_sub_group_block_read", reading, untouched},
    {"intel_sub_group_block_write", writing, untouched},
    {"__read_pipe", reading, {Use::no, Use::maybe}},
    {"__write_pipe", writing, {Use::maybe, Use::no}},
    {"llvm.memcpy", writing, reading},
    {"llvm.memmove", writing, reading},
    {"llvm.memset", writing, untouched},
    {"llvm.prefetch", untouched, untouched},
};

bool chooses_pointer(llvm::Value instruction) {
    const int opcode = llvm::GetInstructionOpcode(instruction);
    return opcode == llvm::phi || opcode == llvm::select;
}

bool derives_pointer(llvm::Value instruction) {
    const int opcode = llvm::GetInstructionOpcode(instruction);
    return opcode == llvm::element_pointer || opcode == llvm::bit_cast || opcode == llvm::freeze ||
           opcode == llvm::address_space_cast || chooses_pointer(instruction);
}

using Pointers = std::unordered_set<llvm::Value>;

Pointers derived_from(std::vector<llvm::Value> pending) {
    Pointers derived(pending.begin(), pending.end());
    while (!pending.empty()) {
        llvm::Value pointer = pending.back();
        pending.pop_back();
        for (llvm::Value user : llvm::users(pointer))
            if (derives_pointer(user) && derived.insert(user).second) pending.push_back(user);
    }
    return derived;
}

// Those of `derived` that may instead point somewhere else.
Pointers ambiguous_among(const Pointers& derived) {
    std::vector<llvm::Value> merges;
    for (llvm::Value pointer : derived) {
        if (!chooses_pointer(pointer)) continue;
        const auto foreign = [&](llvm::Value choice) {
            return llvm::TypeOf(choice) == llvm::TypeOf(pointer) && !derived.contains(choice);
        };
        if (std::ranges::any_of(llvm::operands(pointer), foreign)) merges.push_back(pointer);
    }
    return derived_from(std::move(merges));
}

// Clang assigns to part of a vector by loading the whole, changing it and storing it again.
bool is_only_written_back(llvm::Value load) {
    std::vector<llvm::Value> pending{load};
    std::unordered_set<llvm::Value> seen;
    while (!pending.empty()) {
        const std::vector<llvm::Value> users = llvm::users(pending.back());
        pending.pop_back();
        for (llvm::Value user : users) {
            const int opcode = llvm::GetInstructionOpcode(user);
            if (opcode == llvm::insert_element || opcode == llvm::shuffle_vector) {
                if (seen.insert(user).second) pending.push_back(user);
            } else if (opcode != llvm::store ||
                       llvm::GetOperand(user, 1) != llvm::GetOperand(load, 0)) {
                return false;
            }
        }
    }
    return !seen.empty();
}

} // namespace

Access AccessAnalysis::of(llvm::Value parameter) {
    // A recursive call finds the provisional answer.
    const auto [entry, is_new] = known_.emplace(parameter, unknown_access);
    if (!is_new) return entry->second;

    const Pointers derived = derived_from({parameter});
    const Pointers ambiguous = ambiguous_among(derived);
    Access total;
    for (llvm::Value pointer : derived) {
        for (llvm::Value user : llvm::users(pointer)) {
            if (derived.contains(user)) continue;
            const Access access = by_instruction(user, pointer);
            total = either(total, ambiguous.contains(pointer) ? at_most_maybe(access) : access);
        }
    }
    return known_[parameter] = total;
}

Access AccessAnalysis::by_instruction(llvm::Value instruction, llvm::Value pointer) {
    switch (llvm::GetInstructionOpcode(instruction)) {
    case llvm::compare: return untouched;
    case llvm::load: return is_only_written_back(instruction) ? at_most_maybe(reading) : reading;
    // A pointer that is itself stored can be used from anywhere.
    case llvm::store: return llvm::GetOperand(instruction, 0) == pointer ? unknown_access : writing;
    case llvm::compare_exchange:
    case llvm::atomic_update:
        return llvm::GetOperand(instruction, 0) == pointer ? updating : unknown_access;
    case llvm::call: {
        Access total;
        for (unsigned index = 0; index < llvm::GetNumArgOperands(instruction); ++index) {
            if (llvm::GetOperand(instruction, index) == pointer)
                total = either(total, by_call(instruction, index));
        }
        return total;
    }
    default: return unknown_access;
    }
}

Access AccessAnalysis::by_call(llvm::Value call, unsigned index) {
    llvm::Value callee = llvm::IsAFunction(llvm::GetCalledValue(call));
    if (callee == nullptr || index >= llvm::CountParams(callee)) return unknown_access;
    if (llvm::IsDeclaration(callee) == 0) return of(llvm::GetParam(callee, index));
    const std::string_view symbol = llvm::name_of(callee);
    if (!builtins_.contains(symbol)) return unknown_access;
    for (const BuiltinAccess& builtin : builtin_accesses) {
        if (source_name(symbol).starts_with(builtin.prefix))
            return index == 0 ? builtin.first : builtin.others;
    }
    return unknown_access;
}

} // namespace clshim::frontend
