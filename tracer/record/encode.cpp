#include "tracer/record/encode.hpp"

namespace clshim::record {
namespace {

using api::Meaning;

constexpr api::Type number_of(std::uint8_t size) { return {Meaning::number, size}; }

Byte* put_properties(Space& space, Byte* at, std::span<const Word> list) {
    at = format::put_sequence_start(space.room(at, list.size() * format::max_word_size),
                                    Form::words, list.size());
    std::size_t next = 0;
    const auto put_numbers_up_to = [&](std::size_t end) {
        while (next < end) at = format::put_plain_word(at, list[next++]);
    };
    api::visit_property_handles(list.data(), list.size(), [&](std::size_t index) {
        put_numbers_up_to(index);
        at = put_handle(at, list[next++]);
    });
    put_numbers_up_to(list.size());
    return at;
}

Byte* put_image_desc(Space& space, Byte* at, const cl_image_desc& desc) {
    const std::array<Word, 9> numbers{
        desc.image_type,        desc.image_width,      desc.image_height,
        desc.image_depth,       desc.image_array_size, desc.image_row_pitch,
        desc.image_slice_pitch, desc.num_mip_levels,   desc.num_samples};
    at = format::put_sequence_start(space.room(at, (numbers.size() + 1) * format::max_word_size),
                                    Form::words, numbers.size() + 1);
    for (const Word number : numbers) at = format::put_plain_word(at, number);
    return put_handle(at, to_word(desc.buffer));
}

Byte* put_pieces(Space& space, Byte* at, const api::Param& param,
                 std::span<const char* const> pieces, const std::size_t* sizes) {
    if (!readable(pieces.data(), pieces.size_bytes())) return put_unread(at);
    at = format::put_sequence_start(at, Form::pieces, pieces.size());
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        at = space.room(at, 0);
        std::size_t size = sizes != nullptr ? sizes[i] : 0;
        if (size == 0 && param.type.meaning == Meaning::text && pieces[i] != nullptr)
            size = std::strlen(pieces[i]);
        at = pieces[i] != nullptr ? put_bytes(space, at, pieces[i], size)
                                  : format::put_number(at, 0);
    }
    return at;
}

// A depth image's colour is one float, and any other's has four components.
std::size_t color_size(const Invocation& call) {
    const Mem* image = find<Mem>(from_word<cl_mem>(call.args[call.signature.index_of("image")]));
    const bool known = image != nullptr && image->image;
    return known && image->image->format.image_channel_order != CL_DEPTH ? sizeof(cl_float4)
                                                                         : sizeof(cl_float);
}

} // namespace

Byte* put_answered_handles(Space& space, Byte* at, const api::Query& query, const void* value,
                           std::size_t count) {
    if (query.type.meaning == Meaning::handle)
        return put_words(space, at, query.type, value, count);
    return put_properties(space, at, {static_cast<const Word*>(value), count});
}

Byte* put_composite(Space& space, Byte* at, const Invocation& call, const api::Param& param,
                    const void* value, std::size_t length) {
    if (!readable(value, 1)) return put_unread(at);
    if (param.shape == api::Shape::pieces) {
        const auto* sizes = param.related_param != api::no_param
                                ? from_word<const std::size_t*>(call.args[param.related_param])
                                : nullptr;
        return put_pieces(space, at, param, {static_cast<const char* const*>(value), length},
                          sizes);
    }
    switch (param.type.meaning) {
    case Meaning::text:
        return put_bytes(space, at, value, std::strlen(static_cast<const char*>(value)));
    case Meaning::color: return put_bytes(space, at, value, color_size(call));
    case Meaning::properties: return put_properties(space, at, api::property_list(value));
    case Meaning::partition:
        return put_words(space, at, number_of(sizeof(Word)), value,
                         api::partition_list(value).size());
    case Meaning::image_format:
        return put_words(space, at, number_of(sizeof(cl_uint)), value, 2 * length);
    case Meaning::buffer_region:
        return put_words(space, at, number_of(sizeof(std::size_t)), value, 2);
    case Meaning::image_desc:
        return put_image_desc(space, at, *static_cast<const cl_image_desc*>(value));
    default: return put_bytes(space, at, value, length);
    }
}

Byte* put_params_by_description(Space& space, Byte* at, const Invocation& call, bool outputs) {
    for (std::size_t i = 0; i < call.signature.params.size(); ++i) {
        if (call.signature.params[i].output == outputs)
            at = put_param(space, at, call, call.signature, i);
    }
    return at;
}

} // namespace clshim::record
