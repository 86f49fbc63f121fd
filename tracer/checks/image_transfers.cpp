// Reading, writing, copying, filling and mapping images.
#include "tracer/checks/family.hpp"
#include "tracer/checks/memory.hpp"
#include "tracer/checks/wording.hpp"

namespace clshim::checks {
namespace {

constexpr Rule image_region_bounds{
    "image-region-bounds", "CL_INVALID_VALUE", "reaches outside an image",
    "Origins and regions are in pixels. In a dimension that the image lacks, the origin is 0 and "
    "the region is 1. An array's index comes right after the image's own dimensions."};
constexpr Rule image_slice_pitch_unused{"image-slice-pitch-unused", "CL_INVALID_VALUE",
                                        "was given a slice pitch for an image with no slices",
                                        "Only 3D images and arrays have slices."};
constexpr Rule image_formats_differ{"image-formats-differ", "CL_IMAGE_FORMAT_MISMATCH",
                                    "was given images of different formats",
                                    "A copy converts nothing; a kernel can."};
constexpr Rule image_copy_own_buffer{
    "image-copy-own-buffer", "CL_INVALID_MEM_OBJECT",
    "would copy between an image and its own buffer",
    "A 1D image buffer and the buffer that it was created from are the same bytes."};

// The rules for handles have seen to it that there is one.
const ImageLayout& layout_of(const Mem& image) {
    return *image.image; // NOLINT(bugprone-unchecked-optional-access)
}

// In bytes, rows and slices.
Size3 region_in_bytes(const Mem& image, const std::size_t* region) {
    Size3 size = layout_of(image).spatial(region, 1);
    size[0] *= layout_of(image).element_size;
    return size;
}

Block block_in(const Mem& image, const std::size_t* origin, const std::size_t* region) {
    const ImageLayout& layout = layout_of(image);
    Size3 first = layout.spatial(origin, 0);
    first[0] *= layout.element_size;
    return Block::at(first, region_in_bytes(image, region), layout.row_pitch, layout.slice_pitch);
}

bool check_pixels(Verdict& v, const Mem& image, std::string_view origin_name,
                  const std::size_t* origin, const std::size_t* region) {
    if (!v.given(origin, origin_name) || !check_region_not_zero(v, region)) return false;
    const ImageLayout& layout = layout_of(image);
    for (std::size_t i = 0; i < layout.extent.size(); ++i) {
        if (range_fits(origin[i], region[i], layout.extent[i])) continue;
        const bool in_bytes = i == 0 && region[0] == layout.extent[0] * layout.element_size;
        return v.refuse(Charge(image_region_bounds).on(image),
                        "{} {} + region {} overruns {} of {}{}",
                        "keep {0}[{6}] + region[{6}] at most {7}", origin_name, sizes_text(origin),
                        sizes_text(region), image.label(), sizes_text(layout.extent.data()),
                        in_bytes ? "; the width seems to be in bytes, not pixels"
                                 : negative_slip(std::max(origin[i], region[i])),
                        i, layout.extent[i]);
    }
    return true;
}

template <class Call>
bool check_host_pixels(const Call& args, Verdict& v, std::string_view side, std::size_t row_pitch,
                       std::size_t slice_pitch, cl_map_flags access) {
    const Mem& image = *args.image;
    if (!check_pixels(v, image, "origin", args.origin, args.region)) return false;
    if (slice_pitch != 0 && !has_slices(image.type)) {
        return v.refuse(image_slice_pitch_unused, "{}slice_pitch is {} for a {}", "pass 0", side,
                        slice_pitch, api::enum_text(image.type));
    }
    const Size3 size = region_in_bytes(image, args.region);
    return check_pitches(v, side, size, row_pitch, slice_pitch) && v.given(args.ptr, "ptr") &&
           check_host_block(v, args.ptr, Block::at({}, size, row_pitch, slice_pitch)) &&
           check_host_access(v, image, access);
}

bool check_read_image(const api::EnqueueReadImage& args, Verdict& v) {
    return check_host_pixels(args, v, "", args.row_pitch, args.slice_pitch, CL_MAP_READ);
}

bool check_write_image(const api::EnqueueWriteImage& args, Verdict& v) {
    return check_host_pixels(args, v, "input_", args.input_row_pitch, args.input_slice_pitch,
                             CL_MAP_WRITE);
}

bool check_copy_image(const api::EnqueueCopyImage& args, Verdict& v) {
    const Mem& source = *args.src_image;
    const Mem& target = *args.dst_image;
    const cl_image_format& from = layout_of(source).format;
    const cl_image_format& to = layout_of(target).format;
    if (!is_same_format(from, to)) {
        return v.refuse(image_formats_differ, "{} has {}, and {} has {}",
                        "create both with one format, or convert in a kernel", source.label(),
                        format_text(from), target.label(), format_text(to));
    }
    if (!check_pixels(v, source, "src_origin", args.src_origin, args.region) ||
        !check_pixels(v, target, "dst_origin", args.dst_origin, args.region))
        return false;
    bool overlap = &source == &target;
    for (std::size_t i = 0; i < 3; ++i) {
        overlap = overlap && ranges_overlap(args.src_origin[i], args.region[i], args.dst_origin[i],
                                            args.region[i]);
    }
    return !overlap || refuse_overlap(v,
                                      fmt::format("region {} at {}", sizes_text(args.region),
                                                  sizes_text(args.src_origin)),
                                      "that at " + sizes_text(args.dst_origin), source.label());
}

// The buffer's side of a copy to or from an image.
bool check_packed_pixels(Verdict& v, const Mem& image, const std::size_t* region, const Mem& buffer,
                         std::size_t offset, std::string_view offset_name) {
    if (image.type == CL_MEM_OBJECT_IMAGE1D_BUFFER && image.parent_mem() == &buffer) {
        return v.refuse(Charge(image_copy_own_buffer).on(image), "{} was created from {}",
                        "leave out the copy", image.label(), buffer.label());
    }
    const Size3 size = region_in_bytes(image, region);
    return check_buffer_range(v, buffer, offset, size[0] * size[1] * size[2], offset_name);
}

bool check_image_to_buffer(const api::EnqueueCopyImageToBuffer& args, Verdict& v) {
    return check_pixels(v, *args.src_image, "src_origin", args.src_origin, args.region) &&
           check_packed_pixels(v, *args.src_image, args.region, *args.dst_buffer, args.dst_offset,
                               "dst_offset");
}

bool check_buffer_to_image(const api::EnqueueCopyBufferToImage& args, Verdict& v) {
    return check_pixels(v, *args.dst_image, "dst_origin", args.dst_origin, args.region) &&
           check_packed_pixels(v, *args.dst_image, args.region, *args.src_buffer, args.src_offset,
                               "src_offset");
}

bool check_fill_image(const api::EnqueueFillImage& args, Verdict& v) {
    return v.given(args.fill_color, "fill_color") &&
           check_pixels(v, *args.image, "origin", args.origin, args.region);
}

bool check_map_image(const api::EnqueueMapImage& args, Verdict& v) {
    const Mem& image = *args.image;
    return check_pixels(v, image, "origin", args.origin, args.region) &&
           check_map_flags(v, args.map_flags) && v.given(args.image_row_pitch, "image_row_pitch") &&
           (!has_slices(image.type) || v.given(args.image_slice_pitch, "image_slice_pitch")) &&
           check_host_access(v, image, args.map_flags) &&
           check_write_maps_apart(v, image, args.map_flags,
                                  block_in(image, args.origin, args.region));
}

void add_image_transfer_checks(CheckTable& table) {
    table.add<check_read_image, check_write_image, check_copy_image, check_image_to_buffer,
              check_buffer_to_image, check_fill_image, check_map_image>();
}

constexpr std::array image_transfer_rules{&image_region_bounds, &image_slice_pitch_unused,
                                          &image_formats_differ, &image_copy_own_buffer};

} // namespace

constexpr Family image_transfer_family{"Image transfers", image_transfer_rules,
                                       add_image_transfer_checks};

} // namespace clshim::checks
