#include "core/pipeline/transfer.hpp"

#include "core/pipeline/invocation.hpp"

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
    bool move(Transfer& made, const Source& source, const Target& target) const {
        made.extent = {extent_[0], extent_[1], extent_[2]};
        place(made.source, source);
        place(made.target, target);
        return valid_;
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

bool of(Transfer& t, const api::EnqueueReadBuffer& c) {
    const Geometry s(c.size);
    return s.move(t, s.at(c.buffer.get(), c.offset), s.host(c.ptr));
}

bool of(Transfer& t, const api::EnqueueWriteBuffer& c) {
    const Geometry s(c.size);
    return s.move(t, s.host(c.ptr), s.at(c.buffer.get(), c.offset));
}

bool of(Transfer& t, const api::EnqueueCopyBuffer& c) {
    const Geometry s(c.size);
    return s.move(t, s.at(c.src_buffer.get(), c.src_offset),
                  s.at(c.dst_buffer.get(), c.dst_offset));
}

bool of(Transfer& t, const api::EnqueueFillBuffer& c) {
    const Geometry s(c.size);
    return s.move(t, std::nullopt, s.at(c.buffer.get(), c.offset));
}

bool of(Transfer& t, const api::EnqueueMapBuffer& c) {
    const Geometry s(c.size);
    return s.move(t, s.at(c.buffer.get(), c.offset), std::nullopt);
}

bool of(Transfer& t, const api::EnqueueReadBufferRect& c) {
    Geometry s(c.region);
    return s.move(
        t,
        s.rect(c.buffer.get(), nullptr, c.buffer_origin, c.buffer_row_pitch, c.buffer_slice_pitch),
        s.rect(nullptr, c.ptr, c.host_origin, c.host_row_pitch, c.host_slice_pitch));
}

bool of(Transfer& t, const api::EnqueueWriteBufferRect& c) {
    Geometry s(c.region);
    return s.move(
        t, s.rect(nullptr, c.ptr, c.host_origin, c.host_row_pitch, c.host_slice_pitch),
        s.rect(c.buffer.get(), nullptr, c.buffer_origin, c.buffer_row_pitch, c.buffer_slice_pitch));
}

bool of(Transfer& t, const api::EnqueueCopyBufferRect& c) {
    Geometry s(c.region);
    return s.move(
        t, s.rect(c.src_buffer.get(), nullptr, c.src_origin, c.src_row_pitch, c.src_slice_pitch),
        s.rect(c.dst_buffer.get(), nullptr, c.dst_origin, c.dst_row_pitch, c.dst_slice_pitch));
}

bool of(Transfer& t, const api::EnqueueReadImage& c) {
    Geometry s(*c.image, c.region);
    return s.move(t, s.pixels(*c.image, c.origin), s.host(c.ptr, c.row_pitch, c.slice_pitch));
}

bool of(Transfer& t, const api::EnqueueWriteImage& c) {
    Geometry s(*c.image, c.region);
    return s.move(t, s.host(c.ptr, c.input_row_pitch, c.input_slice_pitch),
                  s.pixels(*c.image, c.origin));
}

bool of(Transfer& t, const api::EnqueueCopyImage& c) {
    Geometry s(*c.src_image, c.region);
    return s.move(t, s.pixels(*c.src_image, c.src_origin), s.pixels(*c.dst_image, c.dst_origin));
}

bool of(Transfer& t, const api::EnqueueCopyImageToBuffer& c) {
    Geometry s(*c.src_image, c.region);
    return s.move(t, s.pixels(*c.src_image, c.src_origin), s.at(c.dst_buffer.get(), c.dst_offset));
}

bool of(Transfer& t, const api::EnqueueCopyBufferToImage& c) {
    Geometry s(*c.dst_image, c.region);
    return s.move(t, s.at(c.src_buffer.get(), c.src_offset), s.pixels(*c.dst_image, c.dst_origin));
}

bool of(Transfer& t, const api::EnqueueFillImage& c) {
    Geometry s(*c.image, c.region);
    return s.move(t, std::nullopt, s.pixels(*c.image, c.origin));
}

bool of(Transfer& t, const api::EnqueueMapImage& c) {
    Geometry s(*c.image, c.region);
    return s.move(t, s.pixels(*c.image, c.origin), std::nullopt);
}

bool of(Transfer& t, const api::EnqueueSVMMemcpy& c) {
    const Geometry s(c.size);
    return s.move(t, s.host(c.src_ptr), s.host(c.dst_ptr));
}

bool of(Transfer& t, const api::EnqueueSVMMemFill& c) {
    const Geometry s(c.size);
    return s.move(t, std::nullopt, s.host(c.svm_ptr));
}

using Describer = bool (*)(Transfer&, const Invocation&);

template <class... Calls>
constexpr auto describers_of() {
    std::array<Describer, api::call_id_limit> table{};
    ((table[index_of(Calls::id)] = [](Transfer& t,
                                      const Invocation& call) { return of(t, call.as<Calls>()); }),
     ...);
    return table;
}

} // namespace

bool describe_transfer(Transfer& transfer, const Invocation& call) {
    using namespace api;
    static constexpr auto describers =
        describers_of<EnqueueReadBuffer, EnqueueWriteBuffer, EnqueueCopyBuffer, EnqueueFillBuffer,
                      EnqueueMapBuffer, EnqueueReadBufferRect, EnqueueWriteBufferRect,
                      EnqueueCopyBufferRect, EnqueueReadImage, EnqueueWriteImage, EnqueueCopyImage,
                      EnqueueCopyImageToBuffer, EnqueueCopyBufferToImage, EnqueueFillImage,
                      EnqueueMapImage, EnqueueSVMMemcpy, EnqueueSVMMemFill>();
    const Describer describer = describers[index_of(call.signature.behaves_as)];
    return describer != nullptr && call.handles_known && describer(transfer, call);
}

} // namespace clshim
