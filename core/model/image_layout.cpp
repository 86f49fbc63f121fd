#include "core/model/image_layout.hpp"

namespace clshim {

std::size_t channel_count(cl_channel_order order) {
    switch (order) {
    case CL_R:
    case CL_A:
    case CL_INTENSITY:
    case CL_LUMINANCE:
    case CL_DEPTH: return 1;
    case CL_RG:
    case CL_RA:
    case CL_Rx: return 2;
    case CL_RGB:
    case CL_RGx:
    case CL_sRGB: return 3;
    case CL_RGBA:
    case CL_BGRA:
    case CL_ARGB:
    case CL_ABGR:
    case CL_RGBx:
    case CL_sRGBA:
    case CL_sBGRA:
    case CL_sRGBx: return 4;
    default: return 0;
    }
}

std::size_t element_size(const cl_image_format& format) {
    const std::size_t channels = channel_count(format.image_channel_order);
    if (channels == 0) return 0;
    switch (format.image_channel_data_type) {
    case CL_SNORM_INT8:
    case CL_UNORM_INT8:
    case CL_SIGNED_INT8:
    case CL_UNSIGNED_INT8: return channels;
    case CL_SNORM_INT16:
    case CL_UNORM_INT16:
    case CL_SIGNED_INT16:
    case CL_UNSIGNED_INT16:
    case CL_HALF_FLOAT: return 2 * channels;
    case CL_SIGNED_INT32:
    case CL_UNSIGNED_INT32:
    case CL_FLOAT: return 4 * channels;
    case CL_UNORM_SHORT_565:
    case CL_UNORM_SHORT_555: return 2;
    case CL_UNORM_INT_101010:
    case CL_UNORM_INT_101010_2: return 4;
    default: return 0;
    }
}

ImageLayout ImageLayout::of(const cl_image_format& format, const cl_image_desc& desc) {
    ImageLayout layout{
        desc.image_type, format, clshim::element_size(format), {desc.image_width, 1, 1}};
    switch (desc.image_type) {
    case CL_MEM_OBJECT_IMAGE1D_ARRAY: layout.extent[1] = desc.image_array_size; break;
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
        layout.extent = {desc.image_width, desc.image_height, desc.image_array_size};
        break;
    case CL_MEM_OBJECT_IMAGE3D:
        layout.extent = {desc.image_width, desc.image_height, desc.image_depth};
        break;
    case CL_MEM_OBJECT_IMAGE2D: layout.extent[1] = desc.image_height; break;
    default: break;
    }
    const std::size_t rows = layout.spatial(layout.extent.data(), 1)[1];
    layout.row_pitch =
        desc.image_row_pitch != 0 ? desc.image_row_pitch : desc.image_width * layout.element_size;
    layout.slice_pitch = layout.has_slices() && desc.image_slice_pitch != 0
                             ? desc.image_slice_pitch
                             : layout.row_pitch * rows;
    return layout;
}

Size3 ImageLayout::spatial(const std::size_t* coordinates, std::size_t unused) const {
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) return {coordinates[0], unused, coordinates[1]};
    return {coordinates[0], coordinates[1], coordinates[2]};
}

cl_image_desc image_desc_of(const api::CreateImage2D& call) {
    return {CL_MEM_OBJECT_IMAGE2D, call.image_width, call.image_height, 0, 0, call.image_row_pitch};
}

cl_image_desc image_desc_of(const api::CreateImage3D& call) {
    return {CL_MEM_OBJECT_IMAGE3D, call.image_width,      call.image_height, call.image_depth, 0,
            call.image_row_pitch,  call.image_slice_pitch};
}

} // namespace clshim
