// Lists of image formats, as the products of names that stand for them in a profile file.
#pragma once

#include "core/profile/profile.hpp"

namespace clshim::profile {

// An empty list for each image type and access.
std::vector<ImageFormats> no_image_formats();
// Whether the core API defines the format. The stub device knows the layout of no other.
bool is_core_format(const cl_image_format& format);

// `product` names image types, accesses, channel orders and channel types, and stands for every
// combination of them. A kind that it leaves out means all of that kind, though adding needs an
// order and a channel type. These throw Error with the cause alone.
void add_image_formats(std::vector<ImageFormats>& lists, std::string_view product);
void remove_image_formats(std::vector<ImageFormats>& lists, std::string_view product);
// Products which, added together, give the lists.
std::vector<std::string> image_format_products(const std::vector<ImageFormats>& lists);

} // namespace clshim::profile
