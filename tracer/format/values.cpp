#include "tracer/format/values.hpp"

#include <bit>
#include <cmath>
#include <utility>

#include "core/api/enums.hpp"

namespace clshim::format {
namespace {

using api::Meaning;

// A line for people stays readable; JSON has everything.
constexpr std::size_t longest_text = 400;
constexpr std::size_t longest_bytes = 64;
constexpr std::size_t longest_list = 64;

struct Member {
    std::string_view name;
    Meaning meaning;
};

constexpr std::array<Member, 2> format_members{{{"image_channel_order", Meaning::enumeration},
                                                {"image_channel_data_type", Meaning::enumeration}}};
constexpr std::array<Member, 2> region_members{{{"origin"}, {"size"}}};
constexpr std::array<Member, 10> desc_members{{{"image_type", Meaning::enumeration},
                                               {"image_width"},
                                               {"image_height"},
                                               {"image_depth"},
                                               {"image_array_size"},
                                               {"image_row_pitch"},
                                               {"image_slice_pitch"},
                                               {"num_mip_levels"},
                                               {"num_samples"},
                                               {"mem_object", Meaning::handle}}};

// Empty for a type that is no structure.
std::span<const Member> members_of(Meaning meaning) {
    switch (meaning) {
    case Meaning::image_format: return format_members;
    case Meaning::buffer_region: return region_members;
    case Meaning::image_desc: return desc_members;
    default: return {};
    }
}

constexpr api::Type plain(Meaning meaning) {
    return {meaning, sizeof(Word), api::Kind::none, api::Group::general};
}

Word load(const char* bytes, std::size_t size, bool is_signed = false) {
    Word value = 0;
    std::memcpy(&value, bytes, std::min(size, sizeof value));
    return is_signed && size == sizeof(cl_int) ? to_word(static_cast<cl_int>(value)) : value;
}

// Where Linux puts heaps, libraries and stacks. Bytes have no type, so this is all there is to go
// by.
bool looks_like_address(Word value) { return value >> 44 != 0 && value >> 48 == 0; }

// Answers that a driver may give differently to two runs of one program.
bool varies(const api::Query& query) {
    switch (query.value) {
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
    case CL_PROGRAM_BUILD_LOG:
    case CL_PROGRAM_BINARY_SIZES:
    case CL_DEVICE_GLOBAL_MEM_SIZE:
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
    case CL_DEVICE_MAX_CLOCK_FREQUENCY: return true;
    default: return query.owner == "profiling" || query.name.ends_with("_REFERENCE_COUNT");
    }
}

const api::Query* query_of(const Call& call) {
    const int name = call.signature->param_name_param;
    return name == api::no_param ? nullptr : api::find_query(call.argument(name).number());
}

} // namespace

template <class Print>
void ValuePrinter::list(Word length, bool single, Print print) {
    if (single && length == 1) return print(0);
    line_ << '[';
    for (Word i = 0; i < length; ++i) {
        if (i > 0) line_ << (style_.json ? "," : ", ");
        if (i == longest_list && !style_.json) {
            (line_ << "...(").number(length) << " in all)";
            break;
        }
        print(i);
    }
    line_ << ']';
}

void ValuePrinter::null() { line_ << (style_.json ? "null" : "NULL"); }

void ValuePrinter::symbol(std::string_view text) {
    style_.json ? line_ << '"' << text << '"' : line_ << text;
}

void ValuePrinter::name(Name name) {
    if (style_.json) line_ << '"';
    if (style_.rename != nullptr) name = (*style_.rename)(name);
    if (style_.colour) line_ << cyan;
    line_ << name.label_text() << '#';
    name.number() != 0 ? line_.number(name.number()) : line_ << '?';
    if (style_.colour) line_ << plain_text;
    if (style_.json) line_ << '"';
}

void ValuePrinter::address(Word value) {
    if (value == 0) return null();
    if (style_.stable) return symbol("ptr");
    style_.json ? (line_ << '"').hex(value) << '"' : line_.hex(value);
}

void ValuePrinter::enumeration(api::Group group, std::int64_t value) {
    if (const auto known = api::find_name(group, value); !known.empty()) return symbol(known);
    style_.json || value < 10 ? line_.number(value) : line_.hex(static_cast<Word>(value));
}

void ValuePrinter::bits(api::Group group, Word value) {
    if (style_.json) line_ << '"';
    std::string_view separator =
        ""; // NOLINT(readability-redundant-string-init): memcpy needs a pointer.
    const Word unnamed = api::visit_bits(
        value, group, [&](std::string_view bit) { line_ << std::exchange(separator, "|") << bit; });
    if (unnamed != 0) (line_ << separator).hex(unnamed);
    if (value == 0 && separator.empty()) line_ << '0';
    if (style_.json) line_ << '"';
}

void ValuePrinter::scalar(const api::Type& type, WordValue value) {
    if (value.name.code != 0) return name(value.name);
    const Word number = value.number;
    switch (type.meaning) {
    case Meaning::integer: line_.number(static_cast<std::int64_t>(number)); return;
    case Meaning::boolean:
        if (number > 1) break;
        line_ << (style_.json ? (number != 0 ? "true" : "false")
                              : (number != 0 ? "CL_TRUE" : "CL_FALSE"));
        return;
    case Meaning::status:
    case Meaning::enumeration: return enumeration(type.group, static_cast<std::int64_t>(number));
    case Meaning::bits: return bits(type.group, number);
    case Meaning::version:
        return symbol(fmt::format("{}.{}.{}", CL_VERSION_MAJOR(number), CL_VERSION_MINOR(number),
                                  CL_VERSION_PATCH(number)));
    case Meaning::address:
    case Meaning::callback:
    case Meaning::handle: return address(number);
    default: break;
    }
    line_.number(number);
}

void ValuePrinter::text(std::string_view value) {
    style_.json ? line_.json(value) : line_.quoted(value, longest_text);
}

void ValuePrinter::raw_bytes(std::string_view value) {
    constexpr std::string_view digits = "0123456789abcdef";
    line_ << (style_.json ? '"' : '<');
    const std::string_view shown = style_.json ? value : value.substr(0, longest_bytes);
    for (std::size_t at = 0; at < shown.size(); at += sizeof(Word)) {
        const std::string_view word = shown.substr(at, sizeof(Word));
        if (style_.stable && looks_like_address(load(word.data(), word.size()))) {
            line_ << "(ptr)";
            continue;
        }
        for (const unsigned char byte : word) line_ << digits[byte >> 4] << digits[byte & 15];
    }
    if (!style_.json && value.size() > longest_bytes)
        (line_ << "...(").number(value.size()) << " bytes)";
    line_ << (style_.json ? '"' : '>');
}

// The type is not known, so a value that makes sense as a float is shown both ways.
void ValuePrinter::kernel_argument(std::string_view value) {
    if (style_.json || value.size() > sizeof(Word) || !std::has_single_bit(value.size()))
        return raw_bytes(value);
    const Word word = load(value.data(), value.size(), true);
    if (style_.stable && looks_like_address(word)) return address(word);
    const bool narrow = value.size() == sizeof(float);
    const double real =
        narrow ? std::bit_cast<float>(static_cast<cl_uint>(word)) : std::bit_cast<double>(word);
    if (value.size() < sizeof(float) || !(std::abs(real) > 1e-12 && std::abs(real) < 1e12)) {
        line_.number(static_cast<std::int64_t>(word));
        return;
    }
    line_.hex(load(value.data(), value.size()))
        << (narrow ? fmt::format("({}f)", static_cast<float>(real)) : fmt::format("({})", real));
}

void ValuePrinter::blob(const api::Type& type, std::string_view value) {
    if (type.meaning == Meaning::text) return text(value);
    type.meaning == Meaning::argument ? kernel_argument(value) : raw_bytes(value);
}

void ValuePrinter::name_and_version(const char* value) {
    const std::string_view label(value + offsetof(cl_name_version, name),
                                 CL_NAME_VERSION_MAX_NAME_SIZE);
    line_ << (style_.json ? R"({"name":)" : "{");
    text(label.substr(0, label.find('\0')));
    line_ << (style_.json ? R"(,"version":)" : ", ");
    scalar(plain(Meaning::version), {{}, load(value, sizeof(cl_version))});
    line_ << '}';
}

void ValuePrinter::answer(const api::Query* query, std::string_view value) {
    if (query == nullptr || query->type.meaning == Meaning::bytes ||
        value.size() % query->type.size != 0)
        return raw_bytes(value);
    const api::Type& type = query->type;
    if (type.meaning == Meaning::text) return text(value.substr(0, value.find('\0')));
    list(value.size() / type.size, !query->array, [&](Word i) {
        const char* element = value.data() + i * type.size;
        if (type.meaning == Meaning::name_version) return name_and_version(element);
        if (type.meaning == Meaning::image_format) {
            return structure(type, std::array<WordValue, 2>{
                                       {{{}, load(element, 4)}, {{}, load(element + 4, 4)}}});
        }
        scalar(type.meaning == Meaning::partition && i == 0 ? plain(Meaning::enumeration) : type,
               {{}, load(element, type.size, is_signed(type))});
    });
}

void ValuePrinter::structure(const api::Type& type, std::span<const WordValue> fields) {
    const auto members = members_of(type.meaning);
    line_ << '{';
    for (std::size_t i = 0; i < members.size(); ++i) {
        if (i > 0) line_ << (style_.json ? "," : ", ");
        if (style_.json) {
            line_ << '"' << members[i].name << "\":";
        } else if (members[i].meaning != Meaning::enumeration) {
            line_ << members[i].name << '=';
        }
        scalar(plain(members[i].meaning), fields[i]);
    }
    line_ << '}';
}

void ValuePrinter::properties(Cursor& in, Word length, bool pairs) {
    Word key = 0;
    list(length, false, [&](Word i) {
        const WordValue value = in.word();
        if (key == 0 && value.name.code == 0 && (pairs || i == 0)) {
            key = value.number;
            return scalar(plain(Meaning::enumeration), value);
        }
        // Most keys can also be queried, which tells their type. Graphics contexts are addresses.
        const api::Query* query = api::find_query(std::exchange(key, 0));
        scalar(query != nullptr
                   ? query->type
                   : plain(value.number >> 32 != 0 ? Meaning::address : Meaning::number),
               value);
    });
}

void ValuePrinter::words(const api::Type& type, bool single, Cursor& in, Word length) {
    if (type.meaning == Meaning::properties || type.meaning == Meaning::partition) {
        return properties(in, length, type.meaning == Meaning::properties);
    }
    const std::size_t members = members_of(type.meaning).size();
    if (members == 0) return list(length, single, [&](Word) { scalar(type, in.word()); });
    list(length / members, single, [&](Word) {
        std::array<WordValue, desc_members.size()> fields{};
        for (std::size_t i = 0; i < members; ++i) fields[i] = in.word();
        structure(type, fields);
    });
}

void ValuePrinter::pieces(const api::Type& type, Cursor& in, Word length) {
    list(length, false, [&](Word) {
        const SequenceStart piece = in.sequence();
        if (piece.null) return null();
        piece.form == Form::bytes ? blob(type, in.bytes(piece.length)) : symbol("?");
    });
}

void ValuePrinter::argument(const Call& call, std::size_t index) {
    const api::Param& param = call.signature->params[index];
    if (param.output && !call.returned) return symbol("?");
    // A log names temporary files, so even its length varies.
    if (style_.stable && param.name.starts_with("param_value_size") && query_of(call) != nullptr &&
        query_of(call)->value == CL_PROGRAM_BUILD_LOG)
        return symbol("*");
    Cursor in = call.argument(index);
    if (param.shape == api::Shape::scalar) return scalar(param.type, read_scalar(in, param.type));

    const SequenceStart start = in.sequence();
    if (start.null) return null();
    if (static_cast<int>(index) == call.signature->errcode_param)
        return scalar(param.type, {{}, to_word(call.status)});
    const bool is_answer = param.type.meaning == Meaning::answer;
    const api::Query* query = is_answer ? query_of(call) : nullptr;
    if (style_.stable && start.form != Form::unread &&
        (query != nullptr ? varies(*query)
                          : param.name.ends_with("_timestamp") || param.name == "binaries"))
        return symbol("*");
    switch (start.form) {
    case Form::unread: return symbol("?");
    case Form::pieces: return pieces(param.type, in, start.length);
    case Form::bytes:
        return is_answer ? answer(query, in.bytes(start.length))
                         : blob(param.type, in.bytes(start.length));
    case Form::words:
        if (query != nullptr) return words(query->type, !query->array, in, start.length);
        return words(param.type,
                     param.shape == api::Shape::single || param.type.meaning == Meaning::argument,
                     in, start.length);
    }
}

} // namespace clshim::format
