// The geometry of images.
#pragma once

#include <array>

#include "generated/calls.hpp"

namespace clshim {

using Size3 = std::array<std::size_t, 3>;

// 0 for an order or a type that is not in the core API.
std::size_t channel_count(cl_channel_order order);
// In bytes; 0 likewise. It does not judge whether the order and the type go together.
std::size_t element_size(const cl_image_format& format);

struct ImageLayout {
    cl_mem_object_type type;
    cl_image_format format;
    std::size_t element_size;
    // In the coordinates that origins and regions use: an array's index is its last dimension, and
    // unused dimensions are 1.
    Size3 extent;
    std::size_t row_pitch;
    std::size_t slice_pitch; // Between slices or array members; never 0.

    // Pitches of 0 mean tightly packed.
    static ImageLayout of(const cl_image_format& format, const cl_image_desc& desc);

    // Turns those coordinates into pixels, rows and slices. `unused` is 0 for an origin and 1 for
    // a region.
    Size3 spatial(const std::size_t* coordinates, std::size_t unused) const;
    // A 3D image or an array. The others have no slice pitch, as far as programs can tell.
    bool has_slices() const {
        return type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
               type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    }
    // Bytes in a row, rows and slices.
    Size3 extent_in_bytes() const {
        Size3 bytes = spatial(extent.data(), 1);
        bytes[0] *= element_size;
        return bytes;
    }
    std::size_t size() const { return slice_pitch * spatial(extent.data(), 1)[2]; }
};

// What any function that creates an image says of it, in the terms of clCreateImage. All zeros for
// a NULL descriptor.
cl_image_desc image_desc_of(const api::CreateImage2D& call);
cl_image_desc image_desc_of(const api::CreateImage3D& call);
template <class Call>
cl_image_desc image_desc_of(const Call& call) {
    return call.image_desc != nullptr ? *call.image_desc : cl_image_desc{};
}

} // namespace clshim
