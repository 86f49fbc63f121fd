#include "tracer/format/description.hpp"

#include <xxhash.h>

#include "core/api/enums.hpp"
#include "tracer/format/wire.hpp"

namespace clshim::format {
namespace {

void append_param(std::string& bytes, const api::Param& param) {
    append_text(bytes, param.name);
    for (const Word field : {Word(param.type.meaning), Word(param.type.size), Word(param.type.kind),
                             Word(param.shape), Word(param.output)}) {
        append_number(bytes, field);
    }
    // By name, since groups are numbered anew by each build.
    append_text(bytes,
                param.type.group == api::Group::general ? "" : enum_group(param.type.group).name);
}

api::Param read_param(Cursor& in) {
    api::Param param{in.text()};
    param.type.meaning = static_cast<api::Meaning>(in.number());
    param.type.size = static_cast<std::uint8_t>(in.number());
    param.type.kind = static_cast<api::Kind>(in.number());
    param.shape = static_cast<api::Shape>(in.number());
    param.output = in.number() != 0;
    param.type.group = api::find_group(in.text()).value_or(api::Group::general);
    param.length_param = param.related_param = api::no_param;
    return param;
}

// Printers copy names without escaping them.
bool is_identifier(std::string_view name) {
    return name.size() <= 128 &&
           name.find_first_not_of(
               "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") ==
               std::string_view::npos;
}

} // namespace

std::uint64_t hash(const void* bytes, std::size_t size) { return XXH3_64bits(bytes, size); }

std::uint64_t chunk_hash(const ChunkHeader& chunk, std::string_view records) {
    return hash(records.data(), records.size()) ^ hash(&chunk.base_ns, sizeof chunk.base_ns) ^
           chunk.tid;
}

std::string encode_description(const Process& process) {
    std::string bytes;
    for (const Word number :
         {process.pid, process.parent_pid, process.monotonic_ns, process.realtime_ns})
        append_number(bytes, number);
    for (const auto* text :
         {&process.host, &process.boot_id, &process.rank, &process.clshim_version})
        append_text(bytes, *text);
    append_number(bytes, process.command.size());
    for (const std::string& word : process.command) append_text(bytes, word);

    append_number(bytes, api::signatures().size());
    for (const api::Signature* signature : api::signatures()) {
        append_text(bytes, signature->name);
        for (const Word field : {Word(signature->id), Word(signature->behaves_as),
                                 Word(signature->role), Word(signature->returns_value)}) {
            append_number(bytes, field);
        }
        append_param(bytes, signature->result);
        append_number(bytes, signature->params.size());
        for (const api::Param& param : signature->params) append_param(bytes, param);
    }
    return bytes;
}

std::optional<Description> decode_description(std::string_view bytes) {
    Cursor in(bytes);
    Process process;
    for (Word* number :
         {&process.pid, &process.parent_pid, &process.monotonic_ns, &process.realtime_ns})
        *number = in.number();
    for (auto* text : {&process.host, &process.boot_id, &process.rank, &process.clshim_version})
        *text = in.text();
    for (Word words = in.number(); words > 0 && in.intact(); --words)
        process.command.emplace_back(in.text());
    if (!in.intact()) return std::nullopt;
    return Description{std::move(process), in.bytes(in.left())};
}

std::shared_ptr<const Schema> Schema::parse(std::string_view bytes) {
    auto schema = std::make_shared<Schema>();
    schema->bytes_ = bytes;
    Cursor in(schema->bytes_);
    const Word count = in.number();
    if (count > max_call_id) return nullptr;
    schema->signatures_.resize(count);
    schema->params_.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
        api::Signature& signature = schema->signatures_[i];
        signature.name = in.text();
        const Word id = in.number();
        signature.id = static_cast<api::CallId>(id);
        signature.behaves_as = static_cast<api::CallId>(in.number());
        signature.role = static_cast<api::Role>(in.number());
        signature.returns_value = in.number() != 0;
        signature.result = read_param(in);
        const Word params = in.number();
        if (id >= max_call_id || params > api::max_params || !is_identifier(signature.name) ||
            signature.result.shape != api::Shape::scalar)
            return nullptr;
        for (Word left = params; left > 0; --left) {
            if (!is_identifier(schema->params_[i].emplace_back(read_param(in)).name))
                return nullptr;
        }
        signature.params = schema->params_[i];
        signature = api::with_known_params(signature);
        schema->by_id_.resize(std::max<std::size_t>(schema->by_id_.size(), id + 1));
        schema->by_id_[id] = &signature;
    }
    return in.intact() ? schema : nullptr;
}

} // namespace clshim::format
