#include "core/pipeline/transfer.hpp"

namespace clshim {
namespace {

// Builds a Transfer side by side, and remembers whether all its inputs were there.
class Geometry {
public:
    explicit Geometry(std::size_t size) : extent_{size, 1, 1} {}
    explicit Geometry(const std::size_t* region) : valid_(region != nullptr) {
        if (valid_) extent_ = {region[0], region[1], region[2]};
    }
    Geometry(const Mem& image, const std::size_t* region)
        : valid_(image.image && region != nullptr) {
        if (!valid_) return;
        extent_ = image.image->spatial(region, 1);
        extent_[0] *= image.image->element_size;
    }

    // Pitches of 0 mean tightly packed.
    Region at(Mem* mem, Word start, std::size_t row_pitch = 0, std::size_t slice_pitch = 0) const {
        if (row_pitch == 0) row_pitch = extent_[0];
        return {mem, start, row_pitch, slice_pitch != 0 ? slice_pitch : row_pitch * extent_[1]};
    }
    Region host(const void* pointer, std::size_t row_pitch = 0, std::size_t slice_pitch = 0) const {
        return at(nullptr, to_word(pointer), row_pitch, slice_pitch);
    }
    Region rect(Mem* mem, const void* base, const std::size_t* origin, std::size_t row_pitch,
                std::size_t slice_pitch) {
        Region region = at(mem, to_word(base), row_pitch, slice_pitch);
        valid_ = valid_ && origin != nullptr;
        if (valid_)
            region.start +=
                origin[0] + origin[1] * region.row_pitch + origin[2] * region.slice_pitch;
        return region;
    }
    Region pixels(Mem& image, const std::size_t* origin) {
        valid_ = valid_ && image.image && origin != nullptr;
        if (!valid_) return {};
        Size3 first = image.image->spatial(origin, 0);
        first[0] *= image.image->element_size;
        return rect(&image, nullptr, first.data(), image.image->row_pitch,
                    image.image->slice_pitch);
    }

    // Each side is a Region or std::nullopt. Copies of optionals would stall the processor.
    template <class Source, class Target>
    std::optional<Transfer> move(const Source& source, const Target& target,
                                 cl_bool blocking = CL_FALSE) const {
        std::optional<Transfer> transfer;
        if (!valid_) return transfer;
        Transfer& made = transfer.emplace();
        made.extent = {extent_[0], extent_[1], extent_[2]};
        place(made.source, source);
        place(made.target, target);
        made.blocking = blocking != CL_FALSE;
        return transfer;
    }

private:
    // Member by member: a wide load of what was just stored in parts stalls too.
    static void place(std::optional<Region>& side, const Region& region) {
        side.emplace(region.mem, region.start, region.row_pitch, region.slice_pitch);
    }
    static void place(std::optional<Region>& /*side*/, std::nullopt_t /*none*/) {}

    Size3 extent_{};
    bool valid_ = true;
};

std::optional<Transfer> of(const api::EnqueueReadBuffer& c) {
    const Geometry s(c.size);
    return s.move(s.at(c.buffer.get(), c.offset), s.host(c.ptr), c.blocking_read);
}

std::optional<Transfer> of(const api::EnqueueWriteBuffer& c) {
    const Geometry s(c.size);
    return s.move(s.host(c.ptr), s.at(c.buffer.get(), c.offset), c.blocking_write);
}

std::optional<Transfer> of(const api::EnqueueCopyBuffer& c) {
    const Geometry s(c.size);
    return s.move(s.at(c.src_buffer.get(), c.src_offset), s.at(c.dst_buffer.get(), c.dst_offset));
}

std::optional<Transfer> of(const api::EnqueueFillBuffer& c) {
    const Geometry s(c.size);
    return s.move(std::nullopt, s.at(c.buffer.get(), c.offset));
}

std::optional<Transfer> of(const api::EnqueueMapBuffer& c) {
    const Geometry s(c.size);
    return s.move(s.at(c.buffer.get(), c.offset), std::nullopt, c.blocking_map);
}

std::optional<Transfer> of(const api::EnqueueReadBufferRect& c) {
    Geometry s(c.region);
    return s.move(
        s.rect(c.buffer.get(), nullptr, c.buffer_origin, c.buffer_row_pitch, c.buffer_slice_pitch),
        s.rect(nullptr, c.ptr, c.host_origin, c.host_row_pitch, c.host_slice_pitch),
        c.blocking_read);
}

std::optional<Transfer> of(const api::EnqueueWriteBufferRect& c) {
    Geometry s(c.region);
    return s.move(
        s.rect(nullptr, c.ptr, c.host_origin, c.host_row_pitch, c.host_slice_pitch),
        s.rect(c.buffer.get(), nullptr, c.buffer_origin, c.buffer_row_pitch, c.buffer_slice_pitch),
        c.blocking_write);
}

std::optional<Transfer> of(const api::EnqueueCopyBufferRect& c) {
    Geometry s(c.region);
    return s.move(
        s.rect(c.src_buffer.get(), nullptr, c.src_origin, c.src_row_pitch, c.src_slice_pitch),
        s.rect(c.dst_buffer.get(), nullptr, c.dst_origin, c.dst_row_pitch, c.dst_slice_pitch));
}

std::optional<Transfer> of(const api::EnqueueReadImage& c) {
    Geometry s(*c.image, c.region);
    return s.move(s.pixels(*c.image, c.origin), s.host(c.ptr, c.row_pitch, c.slice_pitch),
                  c.blocking_read);
}

std::optional<Transfer> of(const api::EnqueueWriteImage& c) {
    Geometry s(*c.image, c.region);
    return s.move(s.host(c.ptr, c.input_row_pitch, c.input_slice_pitch),
                  s.pixels(*c.image, c.origin), c.blocking_write);
}

std::optional<Transfer> of(const api::EnqueueCopyImage& c) {
    Geometry s(*c.src_image, c.region);
    return s.move(s.pixels(*c.src_image, c.src_origin), s.pixels(*c.dst_image, c.dst_origin));
}

std::optional<Transfer> of(const api::EnqueueCopyImageToBuffer& c) {
    Geometry s(*c.src_image, c.region);
    return s.move(s.pixels(*c.src_image, c.src_origin), s.at(c.dst_buffer.get(), c.dst_offset));
}

std::optional<Transfer> of(const api::EnqueueCopyBufferToImage& c) {
    Geometry s(*c.dst_image, c.region);
    return s.move(s.at(c.src_buffer.get(), c.src_offset), s.pixels(*c.dst_image, c.dst_origin));
}

std::optional<Transfer> of(const api::EnqueueFillImage& c) {
    Geometry s(*c.image, c.region);
    return s.move(std::nullopt, s.pixels(*c.image, c.origin));
}

std::optional<Transfer> of(const api::EnqueueMapImage& c) {
    Geometry s(*c.image, c.region);
    return s.move(s.pixels(*c.image, c.origin), std::nullopt, c.blocking_map);
}

std::optional<Transfer> of(const api::EnqueueSVMMemcpy& c) {
    const Geometry s(c.size);
    return s.move(s.host(c.src_ptr), s.host(c.dst_ptr), c.blocking_copy);
}

std::optional<Transfer> of(const api::EnqueueSVMMemFill& c) {
    const Geometry s(c.size);
    return s.move(std::nullopt, s.host(c.svm_ptr));
}

// The result is built in the caller's place: clearing and copying it would cost more than the rest.
template <class Call, class... Others>
std::optional<Transfer> of_any(const Invocation& call) {
    if (call.signature.behaves_as == Call::id) return of(call.as<Call>());
    if constexpr (sizeof...(Others) > 0) return of_any<Others...>(call);
    return std::nullopt;
}

} // namespace

std::optional<Transfer> transfer_of(const Invocation& call) {
    using namespace api;
    if (!call.handles_known) return std::nullopt;
    return of_any<EnqueueReadBuffer, EnqueueWriteBuffer, EnqueueCopyBuffer, EnqueueFillBuffer,
                  EnqueueMapBuffer, EnqueueReadBufferRect, EnqueueWriteBufferRect,
                  EnqueueCopyBufferRect, EnqueueReadImage, EnqueueWriteImage, EnqueueCopyImage,
                  EnqueueCopyImageToBuffer, EnqueueCopyBufferToImage, EnqueueFillImage,
                  EnqueueMapImage, EnqueueSVMMemcpy, EnqueueSVMMemFill>(call);
}

} // namespace clshim
