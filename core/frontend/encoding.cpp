#include "core/frontend/encoding.hpp"

#include <cstring>
#include <tuple>

#include <fmt/core.h>
#include <xxhash.h>

#include "core/support/fields.hpp"

namespace clshim {

template <>
constexpr std::uint64_t largest_value<frontend::Use> = static_cast<int>(frontend::Use::yes);
template <>
constexpr std::uint64_t
    largest_value<frontend::Parameter::Takes> = static_cast<int>(frontend::Parameter::Takes::queue);
template <>
constexpr std::uint64_t largest_value<frontend::Reply::Verdict> =
    static_cast<int>(frontend::Reply::Verdict::unavailable);

} // namespace clshim

namespace clshim::frontend {

static auto fields(Parameter& p) {
    return std::tie(p.name, p.type_name, p.takes, p.address_qualifier, p.access_qualifier,
                    p.type_qualifier, p.size, p.image_type, p.reads, p.writes, p.padding);
}
static auto fields(KernelInfo& k) {
    return std::tie(k.name, k.attributes, k.parameters, k.required_group_size[0],
                    k.required_group_size[1], k.required_group_size[2], k.local_memory,
                    k.private_memory, k.uniform_groups);
}
static auto fields(Module& m) {
    return std::tie(m.type, m.kernels, m.defined, m.undefined, m.weak, m.locations, m.argument_info,
                    m.global_variable_size, m.digest, m.prints);
}
static auto fields(Header& h) { return std::tie(h.name, h.text); }
static auto fields(Job& j) {
    return std::tie(j.clang, j.arguments, j.prelude, j.vendor_builtins, j.source, j.headers,
                    j.whole_program);
}
static auto fields(Reply& r) { return std::tie(r.verdict, r.log, r.module, r.included); }
static auto fields(CacheEntry& e) { return std::tie(e.key, e.reply, e.files); }
static auto fields(ProgramBinary& b) { return std::tie(b.device, b.module); }

namespace {

// Users keep program binaries: the last byte is the version, and changes with any field above.
constexpr std::array<char, 8> record_mark{'c', 'l', 's', 'h', 'i', 'm', 'K', 2};

struct Envelope {
    std::array<char, 8> mark;
    std::uint64_t size;
    std::uint64_t checksum;
};

Envelope envelope_for(std::string_view content) {
    return {record_mark, content.size(), XXH3_64bits(content.data(), content.size())};
}

} // namespace

template <class Record>
std::string encode(const Record& record) {
    RecordWriter writer{std::string(sizeof(Envelope), '\0')};
    writer.put(record);
    const Envelope envelope = envelope_for(std::string_view(writer.bytes).substr(sizeof(Envelope)));
    std::memcpy(writer.bytes.data(), &envelope, sizeof envelope);
    return std::move(writer.bytes);
}

template <class Record>
std::optional<Record> decode(std::string_view bytes) {
    if (!is_whole_record(bytes)) return std::nullopt;
    RecordReader reader{bytes.substr(sizeof(Envelope))};
    const Envelope expected = envelope_for(reader.rest);
    if (std::memcmp(bytes.data(), &expected, sizeof expected) != 0) return std::nullopt;
    Record record;
    reader.get(record);
    if (reader.failed || !reader.rest.empty()) return std::nullopt;
    return record;
}

template std::string encode(const Job&);
template std::string encode(const Reply&);
template std::string encode(const CacheEntry&);
template std::string encode(const ProgramBinary&);
template std::optional<Job> decode(std::string_view);
template std::optional<Reply> decode(std::string_view);
template std::optional<CacheEntry> decode(std::string_view);
template std::optional<ProgramBinary> decode(std::string_view);

bool is_whole_record(std::string_view bytes) {
    Envelope envelope{};
    if (bytes.size() < sizeof envelope) return false;
    std::memcpy(&envelope, bytes.data(), sizeof envelope);
    return bytes.size() - sizeof envelope >= envelope.size;
}

std::string content_hash(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

} // namespace clshim::frontend
