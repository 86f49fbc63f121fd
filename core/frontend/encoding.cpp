#include "core/frontend/encoding.hpp"

#include <cstring>
#include <tuple>

#include <fmt/core.h>
#include <xxhash.h>

namespace clshim::frontend {
namespace {

// Users keep program binaries: the last byte is the version, and changes with any field below.
constexpr std::array<char, 8> record_mark{'c', 'l', 's', 'h', 'i', 'm', 'K', 1};

struct Envelope {
    std::array<char, 8> mark;
    std::uint64_t size;
    std::uint64_t checksum;
};

auto fields(Parameter& p) {
    return std::tie(p.name, p.type_name, p.takes, p.address_qualifier, p.access_qualifier,
                    p.type_qualifier, p.size, p.image_type, p.reads, p.writes);
}
auto fields(KernelInfo& k) {
    return std::tie(k.name, k.attributes, k.parameters, k.required_group_size[0],
                    k.required_group_size[1], k.required_group_size[2], k.local_memory,
                    k.private_memory, k.uniform_groups);
}
auto fields(Module& m) {
    return std::tie(m.type, m.kernels, m.defined, m.undefined, m.weak, m.locations, m.argument_info,
                    m.global_variable_size, m.digest);
}
auto fields(Header& h) { return std::tie(h.name, h.text); }
auto fields(Job& j) {
    return std::tie(j.clang, j.arguments, j.prelude, j.vendor_builtins, j.source, j.headers,
                    j.whole_program);
}
auto fields(Reply& r) { return std::tie(r.verdict, r.log, r.module, r.included); }
auto fields(CacheEntry& e) { return std::tie(e.key, e.reply, e.files); }
auto fields(ProgramBinary& b) { return std::tie(b.device, b.module); }

template <class T>
constexpr std::uint64_t largest_value = std::numeric_limits<T>::max();
template <>
constexpr std::uint64_t largest_value<Use> = static_cast<int>(Use::yes);
template <>
constexpr std::uint64_t largest_value<Parameter::Takes> = static_cast<int>(Parameter::Takes::queue);
template <>
constexpr std::uint64_t
    largest_value<Reply::Verdict> = static_cast<int>(Reply::Verdict::unavailable);

using TextMap = std::map<std::string, std::string>;

// Numbers take seven bits a byte, and the eighth says that more follow.
constexpr unsigned more_bytes = 0x80;

struct RecordWriter {
    template <class T>
    void put(const T& value) {
        if constexpr (std::is_scalar_v<T>) {
            auto number = static_cast<std::uint64_t>(value);
            for (; number >= more_bytes; number >>= 7)
                bytes += static_cast<char>(number | more_bytes);
            bytes += static_cast<char>(number);
        } else if constexpr (requires { value.size(); }) {
            put(value.size());
            for (const auto& item : value) put(item);
        } else {
            std::apply([&](auto&... field) { (put(field), ...); }, fields(const_cast<T&>(value)));
        }
    }
    void put(const std::string& text) {
        put(text.size());
        bytes += text;
    }
    void put(const TextMap::value_type& entry) {
        put(entry.first);
        put(entry.second);
    }

    std::string bytes;
};

// Every item uses up input before the next is made, so a false count allocates little.
struct RecordReader {
    std::uint64_t number(std::uint64_t largest) {
        std::uint64_t value = 0;
        for (int shift = 0; shift < 64 && !rest.empty(); shift += 7) {
            const auto byte = static_cast<unsigned char>(rest.front());
            rest.remove_prefix(1);
            value |= std::uint64_t{byte & ~more_bytes} << shift;
            if (byte < more_bytes && value <= largest) return value;
            if (byte < more_bytes) break;
        }
        failed = true;
        return 0;
    }
    template <class T>
    void get(T& value) {
        if constexpr (std::is_scalar_v<T>) {
            value = static_cast<T>(number(largest_value<T>));
        } else {
            std::apply([&](auto&... field) { (get(field), ...); }, fields(value));
        }
    }
    template <class T>
    void get(std::vector<T>& items) {
        for (auto count = number(rest.size()); count > 0 && !failed; --count)
            get(items.emplace_back());
    }
    void get(TextMap& entries) {
        for (auto count = number(rest.size()); count > 0 && !failed; --count) {
            std::string key;
            get(key);
            get(entries[key]);
        }
    }
    void get(std::string& text) {
        const std::size_t size = number(rest.size());
        text = rest.substr(0, size);
        rest.remove_prefix(text.size());
        failed |= text.size() != size;
    }

    std::string_view rest;
    bool failed = false;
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
