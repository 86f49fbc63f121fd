#include "core/api/description.hpp"

#include <algorithm>

#include "generated/signatures.hpp"

namespace clshim::api {
namespace {

constexpr auto signature_by_id = [] {
    std::array<const Signature*, call_id_limit> table{};
    for (const Signature* signature : described::all) table[index_of(signature->id)] = signature;
    return table;
}();

constexpr Query query_table[] = {
#include "generated/queries.inc"
};

// Recording looks up every query, so this is an index rather than a search. 0 means none.
constexpr auto query_by_value = [] {
    constexpr cl_uint largest = std::ranges::max(query_table, {}, &Query::value).value;
    std::array<std::uint16_t, largest + 1> table{};
    std::uint16_t position = 0;
    for (const Query& query : query_table) table[query.value] = ++position;
    return table;
}();

} // namespace

constexpr std::array<std::uint64_t, 0x10000 / 64> answers_with_handles = [] {
    std::array<std::uint64_t, 0x10000 / 64> bits{};
    for (const Query& query : query_table) {
        const bool holds =
            query.type.meaning == Meaning::handle || query.type.meaning == Meaning::properties;
        if (holds) bits[query.value / 64] |= std::uint64_t{1} << query.value % 64;
    }
    return bits;
}();

std::span<const Signature* const> signatures() { return described::all; }

const Signature& signature_of(CallId id) { return *signature_by_id[index_of(id)]; }

const Signature* find_signature(std::string_view name) {
    const auto* found = std::ranges::find(described::all, name, &Signature::name);
    return found == described::all.end() ? nullptr : *found;
}

std::span<const Query> queries() { return query_table; }

const Query* find_query(std::uint64_t param_name) {
    if (param_name >= query_by_value.size() || query_by_value[param_name] == 0) return nullptr;
    return &query_table[query_by_value[param_name] - 1];
}

const Query* find_query(std::string_view name) {
    const Query* found = std::ranges::find(query_table, name, &Query::name);
    return found == std::end(query_table) ? nullptr : found;
}

} // namespace clshim::api
