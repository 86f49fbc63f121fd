// Creating images.
#include "core/model/registry.hpp"
#include "core/model/vendor.hpp"
#include "tracer/checks/availability.hpp"
#include "tracer/checks/devices.hpp"
#include "tracer/checks/family.hpp"
#include "tracer/checks/handles.hpp"
#include "tracer/checks/memory.hpp"
#include "tracer/checks/properties.hpp"
#include "tracer/checks/wording.hpp"

namespace clshim::checks {
namespace {

constexpr Rule image_format_invalid{
    "image-format-invalid", "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR",
    "was given a format that cannot exist",
    "The channel order comes first, then the data type. Packed types go only with CL_RGB and "
    "CL_RGBx, except for CL_UNORM_INT_101010_2, which goes with CL_RGBA."};
constexpr Rule image_format_unsupported{
    "image-format-unsupported", "CL_IMAGE_FORMAT_NOT_SUPPORTED",
    "needs an image format that the device does not support",
    "Support depends on the type of image and on the kernel's access. Few devices have formats of "
    "three channels."};
constexpr Rule image_descriptor{"image-descriptor", "CL_INVALID_IMAGE_DESCRIPTOR, CL_INVALID_VALUE",
                                "was given an impossible description of an image",
                                "The members of a cl_image_desc that are not used must be 0, so "
                                "clear it before filling it in."};
constexpr Rule image_size_invalid{"image-size-invalid", "CL_INVALID_IMAGE_SIZE",
                                  "was given a size that no image can have",
                                  "Each dimension that the type of image uses is at least 1. "
                                  "clCreateImage3D needs a depth of 2."};
constexpr Rule image_size_over_limit{
    "image-size-over-limit", "CL_INVALID_IMAGE_SIZE",
    "needs an image that is too large for the device",
    "The limits are the CL_DEVICE_IMAGE*_MAX_* queries, in pixels."};
constexpr Rule image_pitch{
    "image-pitch", "CL_INVALID_IMAGE_DESCRIPTOR, CL_INVALID_IMAGE_SIZE",
    "was given a pitch that does not suit the image",
    "Pitches describe the memory at host_ptr or in a buffer, and are 0 without one. A row pitch is "
    "in bytes and holds whole pixels; a slice pitch holds whole rows."};
constexpr Rule image_parent{
    "image-parent",
    "CL_INVALID_IMAGE_DESCRIPTOR, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_INVALID_IMAGE_SIZE",
    "was given a memory object that cannot hold the image",
    "A 1D image buffer needs a buffer. A 2D image may have a buffer that is large enough and "
    "aligned, or an image that differs only in a compatible channel order. Other types have none."};

// A call's image, in the terms of clCreateImage.
struct NewImage {
    const Context& context;
    cl_mem_flags flags;
    const cl_image_format& format;
    const cl_image_desc& desc;
    const void* host_ptr;
    bool old_function;                                  // clCreateImage2D or clCreateImage3D.
    ImageLayout layout = ImageLayout::of(format, desc); // Its pitches count once they are checked.

    std::size_t row_bytes() const { return times(desc.image_width, layout.element_size); }
    Size3 spatial() const { return layout.spatial(layout.extent.data(), 1); }
};

bool is_image_type(cl_mem_object_type type) {
    return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

bool is_possible(const cl_image_format& format) {
    const cl_channel_order order = format.image_channel_order;
    switch (format.image_channel_data_type) {
    case CL_UNORM_SHORT_565:
    case CL_UNORM_SHORT_555:
    case CL_UNORM_INT_101010: return order == CL_RGB || order == CL_RGBx;
    case CL_UNORM_INT_101010_2: return order == CL_RGBA;
    default: return element_size(format) != 0;
    }
}

bool check_format(Verdict& v, const cl_image_format* format) {
    if (format == nullptr)
        return v.refuse(image_format_invalid, "image_format is NULL", "pass a cl_image_format");
    if (is_possible(*format)) return true;
    const bool swapped =
        element_size({format->image_channel_data_type, format->image_channel_order}) != 0;
    // An order or a type that the core API lacks may be a vendor's.
    if (element_size(*format) == 0 && !swapped && !v.core_only()) return false;
    return v.refuse(image_format_invalid, "image_format is {}", "{1}", format_text(*format),
                    swapped ? "swap the two: the channel order comes first"
                            : "choose a pair from clGetSupportedImageFormats");
}

std::vector<cl_image_format> vendor_formats(const Context& context, cl_mem_object_type type,
                                            cl_mem_flags access) {
    const auto ask = [&](cl_uint room, cl_image_format* formats, cl_uint* count) {
        call_driver<api::GetSupportedImageFormats>(*context.platform, real_handle(context), access,
                                                   type, room, formats, count);
    };
    cl_uint count = 0;
    ask(0, nullptr, &count);
    std::vector<cl_image_format> formats(count);
    if (count > 0) ask(count, formats.data(), nullptr);
    return formats;
}

// On some device of `user`; a vendor tells only of a whole context.
bool check_format_support(Verdict& v, const Object& user, const Context& context,
                          const ImageLayout& layout, cl_mem_flags flags) {
    const cl_mem_flags access =
        (flags & kernel_access_flags) != 0 ? flags & kernel_access_flags : CL_MEM_READ_WRITE;
    const auto is_wanted = [&](const cl_image_format& format) {
        return is_same_format(format, layout.format);
    };
    const auto supports = [&](const Device& device) {
        return std::ranges::any_of(device.info->profile()->image_formats, [&](const auto& list) {
            return list.image_type == layout.type && list.access == access &&
                   std::ranges::any_of(list.formats, is_wanted);
        });
    };
    if (v.call.enforced()
            ? any_device(user, supports)
            : &user != &context ||
                  std::ranges::any_of(vendor_formats(context, layout.type, access), is_wanted))
        return true;
    return v.refuse(image_format_unsupported, "{} is not supported for a {} with {}",
                    "choose a format from clGetSupportedImageFormats", format_text(layout.format),
                    api::enum_text(layout.type), mem_flags_text(access));
}

// The queries that limit an image's extent; 0 for a dimension that it does not use.
std::array<cl_device_info, 3> extent_limits(cl_mem_object_type type) {
    constexpr cl_device_info width = CL_DEVICE_IMAGE2D_MAX_WIDTH;
    constexpr cl_device_info height = CL_DEVICE_IMAGE2D_MAX_HEIGHT;
    switch (type) {
    case CL_MEM_OBJECT_IMAGE1D: return {width};
    case CL_MEM_OBJECT_IMAGE1D_BUFFER: return {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE};
    case CL_MEM_OBJECT_IMAGE1D_ARRAY: return {width, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE};
    case CL_MEM_OBJECT_IMAGE2D: return {width, height};
    case CL_MEM_OBJECT_IMAGE2D_ARRAY: return {width, height, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE};
    default:
        return {CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT,
                CL_DEVICE_IMAGE3D_MAX_DEPTH};
    }
}

bool check_extent_limits(Verdict& v, const Object& user, const ImageLayout& layout) {
    const auto queries = extent_limits(layout.type);
    for (std::size_t i = 0; i < queries.size() && queries[i] != 0; ++i) {
        const cl_ulong limit = largest(user, queries[i]);
        if (layout.extent[i] <= limit) continue;
        return v.refuse(image_size_over_limit, "the size is {}, and {} is {}{}",
                        "split the image into tiles, or use a buffer",
                        sizes_text(layout.extent.data()), api::enum_text(queries[i]), limit,
                        negative_slip(layout.extent[i]));
    }
    return true;
}

bool check_extent(Verdict& v, const NewImage& image) {
    const Size3& extent = image.layout.extent;
    const bool flat =
        image.old_function && image.desc.image_type == CL_MEM_OBJECT_IMAGE3D && extent[2] == 1;
    const std::size_t bytes = times(image.row_bytes(), times(extent[1], extent[2]));
    if (bytes == 0 || bytes == too_large || flat) {
        return v.refuse(image_size_invalid, "the size of the {} is {}{}", "{3}",
                        api::enum_text(image.desc.image_type), sizes_text(extent.data()),
                        negative_slip(std::ranges::max(extent)),
                        flat ? "use clCreateImage2D for one slice"
                             : "give each dimension of this type of image its size in pixels");
    }
    return check_extent_limits(v, image.context, image.layout);
}

bool check_image_pitches(Verdict& v, const NewImage& image) {
    const Charge charge(image_pitch, image.old_function ? CL_INVALID_IMAGE_SIZE : CL_SUCCESS);
    const cl_image_desc& desc = image.desc;
    const std::size_t given_slice = has_slices(desc.image_type) ? desc.image_slice_pitch : 0;
    if (image.host_ptr == nullptr && desc.buffer == nullptr &&
        (desc.image_row_pitch | given_slice) != 0) {
        return v.refuse(charge, "the pitches are {} and {}, and host_ptr is NULL",
                        "pass 0 for both", desc.image_row_pitch, given_slice);
    }
    const std::size_t row = image.layout.row_pitch;
    if (row < image.row_bytes() || row % image.layout.element_size != 0) {
        return v.refuse(charge, "image_row_pitch is {}, for {} pixels of {} bytes{}",
                        "pass 0, or a multiple of {2} that is at least {4}", row, desc.image_width,
                        image.layout.element_size, elements_slip(image.row_bytes(), row),
                        image.row_bytes());
    }
    const std::size_t least = times(row, image.spatial()[1]);
    const std::size_t slice = given_slice != 0 ? given_slice : least;
    return (slice >= least && slice % row == 0 && times(slice, image.spatial()[2]) != too_large) ||
           v.refuse(charge, "the slice pitch is {}, for {} rows of {} bytes",
                    "pass 0, or a multiple of {2} that is at least {3}", slice, image.spatial()[1],
                    row, least);
}

bool check_over_buffer(Verdict& v, const NewImage& image, const Mem& buffer) {
    const Context& context = image.context;
    if (image.desc.image_type == CL_MEM_OBJECT_IMAGE2D) {
        if (!any_device(context, is_version_2) &&
            !has_extension(context, "cl_khr_image2d_from_buffer"))
            return refuse_missing_feature(v, context, "no cl_khr_image2d_from_buffer");
        const auto in_bytes = [&](cl_device_info name) {
            return std::max<std::size_t>(1, largest(context, name)) * image.layout.element_size;
        };
        const std::size_t pitch = in_bytes(CL_DEVICE_IMAGE_PITCH_ALIGNMENT);
        const std::size_t base = in_bytes(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT);
        if (image.layout.row_pitch % pitch != 0 || to_word(buffer.host_ptr) % base != 0) {
            return v.refuse(Charge(image_parent, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR).on(buffer),
                            "the row pitch is {}, and the host_ptr of {} is {}",
                            "align the pitch to {3} bytes, and any host_ptr to {4}",
                            image.layout.row_pitch, buffer.label(), buffer.host_ptr, pitch, base);
        }
    }
    const std::size_t bytes = image.layout.size();
    return bytes <= usable_size(buffer) ||
           v.refuse(Charge(image_parent, CL_INVALID_IMAGE_SIZE).on(buffer),
                    "the image takes {} bytes, and {} has {}{}", "create the buffer with {0} bytes",
                    bytes, buffer.label(), buffer.size, elements_slip(bytes, buffer.size));
}

cl_channel_order plain_order(cl_channel_order order) {
    switch (order) {
    case CL_sBGRA: return CL_BGRA;
    case CL_sRGBA: return CL_RGBA;
    case CL_sRGB: return CL_RGB;
    case CL_sRGBx: return CL_RGBx;
    case CL_DEPTH: return CL_R;
    default: return order;
    }
}

bool check_over_image(Verdict& v, const NewImage& image, const Mem& parent,
                      const ImageLayout& old) {
    const bool same_shape = old.extent == image.layout.extent &&
                            (image.desc.image_row_pitch == 0 || parent.route != Route::stub ||
                             image.desc.image_row_pitch == old.row_pitch);
    const bool same_pixels =
        old.format.image_channel_data_type == image.format.image_channel_data_type &&
        plain_order(old.format.image_channel_order) ==
            plain_order(image.format.image_channel_order) &&
        old.element_size == image.layout.element_size;
    return (same_shape && same_pixels) ||
           v.refuse(
               Charge(image_parent, same_shape ? CL_INVALID_IMAGE_FORMAT_DESCRIPTOR : 0).on(parent),
               "the image is {} of {}, and {} is {} of {}",
               "change only the order, between linear and sRGB or from CL_R to CL_DEPTH",
               sizes_text(image.layout.extent.data(), 2), format_text(image.format), parent.label(),
               sizes_text(old.extent.data(), 2), format_text(old.format));
}

bool check_image_parent(Verdict& v, const NewImage& image) {
    const cl_mem_object_type type = image.desc.image_type;
    const bool needed = type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
    if (image.desc.buffer == nullptr && !needed) return true;
    if (!needed && type != CL_MEM_OBJECT_IMAGE2D) {
        // cl_ext_image_from_buffer allows any type.
        return (v.core_only() || !has_extension(image.context, "cl_ext_image_from_buffer")) &&
               v.refuse(image_parent, "mem_object is not NULL for a {}",
                        "clear the cl_image_desc before filling it in", api::enum_text(type));
    }
    const Mem* parent = find<Mem>(image.desc.buffer);
    if (!check_handle(v, to_word(image.desc.buffer), parent,
                      {"image_desc->mem_object", api::Kind::mem, CL_INVALID_IMAGE_DESCRIPTOR}) ||
        !parent->described || !check_same_context(v, *parent, image.context) ||
        !check_inherited_flags(v, image.flags, *parent))
        return false;
    if (parent->type == CL_MEM_OBJECT_BUFFER) return check_over_buffer(v, image, *parent);
    if (!needed && parent->type == type && parent->image)
        return check_over_image(v, image, *parent, *parent->image);
    return v.refuse(Charge(image_parent).on(*parent), "mem_object is a {} for a {}",
                    "pass a buffer", api::enum_text(parent->type), api::enum_text(type));
}

bool check_descriptor(Verdict& v, const cl_image_desc* desc) {
    if (desc == nullptr)
        return v.refuse(image_descriptor, "image_desc is NULL", "pass a cl_image_desc");
    if (!is_image_type(desc->image_type)) {
        return v.refuse(image_descriptor, "image_type is {}",
                        "set it to one of CL_MEM_OBJECT_IMAGE*", api::enum_text(desc->image_type));
    }
    if (desc->num_mip_levels == 0 && desc->num_samples == 0) return true;
    if (desc->num_samples == 0 && !v.core_only() &&
        has_extension(*v.call.subject, "cl_khr_mipmap_image"))
        return false;
    return v.refuse(image_descriptor, "num_mip_levels is {} and num_samples is {}", "set both to 0",
                    desc->num_mip_levels, desc->num_samples);
}

bool check_new_image(Verdict& v, const NewImage& image) {
    if (!check_extent(v, image) ||
        !check_host_ptr(v, image.flags, image.host_ptr, image.layout.size()) ||
        !check_image_pitches(v, image) || !check_image_parent(v, image))
        return false;
    const Mem* parent = find<Mem>(image.desc.buffer);
    const bool inherits = parent != nullptr && (image.flags & kernel_access_flags) == 0;
    return check_format_support(v, image.context, image.context, image.layout,
                                inherits ? parent->flags : image.flags);
}

constexpr cl_mem_flags image_flags = buffer_flags | CL_MEM_KERNEL_READ_AND_WRITE;

template <class Call>
bool check_create_image(const Call& args, Verdict& v) {
    if constexpr (requires { args.properties; }) {
        if (!check_property_names(v, args.properties, {}, CL_INVALID_PROPERTY)) return false;
    }
    if (!check_mem_flags(v, args.flags, image_flags) || !check_format(v, args.image_format))
        return false;
    if constexpr (requires { args.image_desc; }) {
        return check_descriptor(v, args.image_desc) &&
               check_new_image(v, {*args.context, args.flags, *args.image_format, *args.image_desc,
                                   args.host_ptr, false});
    } else {
        return check_new_image(v, {*args.context, args.flags, *args.image_format,
                                   image_desc_of(args), args.host_ptr, true});
    }
}

bool check_format_query(const api::GetSupportedImageFormats& args, Verdict& v) {
    if (!check_mem_flags(v, args.flags, image_flags)) return false;
    if (!is_image_type(args.image_type)) {
        return v.refuse({image_descriptor, CL_INVALID_VALUE}, "image_type is {}",
                        "pass one of CL_MEM_OBJECT_IMAGE*", api::enum_text(args.image_type));
    }
    return args.image_formats == nullptr || check_room(v, "num_entries", args.num_entries, 1);
}

void add_image_checks(CheckTable& table) {
    table.add<check_create_image<api::CreateImage>,
              check_create_image<api::CreateImageWithProperties>,
              check_create_image<api::CreateImage2D>, check_create_image<api::CreateImage3D>,
              check_format_query>();
}

constexpr std::array image_rules{&image_format_invalid,  &image_format_unsupported,
                                 &image_descriptor,      &image_size_invalid,
                                 &image_size_over_limit, &image_pitch,
                                 &image_parent};

} // namespace

constexpr Family image_family{"Creating images", image_rules, add_image_checks};

bool check_image_on_device(Verdict& verdict, const Mem& image, const Device& device) {
    if (device.info->number(CL_DEVICE_IMAGE_SUPPORT) == CL_FALSE)
        return refuse_missing_feature(verdict, device, lack_of_images);
    return check_extent_limits(verdict, device, *image.image) &&
           check_format_support(verdict, device, *image.context, *image.image, image.flags);
}

} // namespace clshim::checks
