#include "core/profile/image_formats.hpp"

#include <algorithm>
#include <utility>

#include "core/api/enums.hpp"
#include "core/profile/values.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace clshim::profile {
namespace {

enum Axis : std::uint8_t { type_axis, access_axis, order_axis, channel_axis };
using Product = std::array<std::vector<cl_uint>, 4>;

constexpr std::array<cl_uint, 4> image_accesses{CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY,
                                                CL_MEM_READ_ONLY, CL_MEM_KERNEL_READ_AND_WRITE};

bool is_image_type(cl_uint value) {
    return value >= CL_MEM_OBJECT_IMAGE2D && value <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}
bool is_channel_order(cl_uint value) { return value >= CL_R && value <= CL_ABGR; }
bool is_channel_type(cl_uint value) {
    return value >= CL_SNORM_INT8 && value <= CL_UNORM_INT_101010_2;
}

api::Group group_of(std::size_t axis) {
    return axis == access_axis ? api::Group::cl_mem_flags : api::Group::general;
}

Product parse_product(std::string_view text) {
    Product product;
    for (const auto word : list_items(text)) {
        const auto flag = api::find_value(api::Group::cl_mem_flags, word);
        const auto value = static_cast<cl_uint>(
            flag ? *flag : api::find_value(api::Group::general, word).value_or(0));
        const std::array fits{is_image_type(value),
                              flag && std::ranges::count(image_accesses, value) > 0,
                              is_channel_order(value), is_channel_type(value)};
        const auto* axis = std::ranges::find(fits, true);
        if (axis == fits.end())
            throw Error("'{}' is no image type, access, channel order or channel type", word);
        auto& values = product[static_cast<std::size_t>(axis - fits.begin())];
        if (std::ranges::count(values, value) == 0) values.push_back(value);
    }
    return product;
}

bool covers(const std::vector<cl_uint>& values, cl_ulong value) {
    return values.empty() || std::ranges::find(values, value) != values.end();
}

bool covers(const Product& product, const ImageFormats& list) {
    return covers(product[type_axis], list.image_type) && covers(product[access_axis], list.access);
}

void erase_formats(ImageFormats& list, const Product& product) {
    std::erase_if(list.formats, [&](const cl_image_format& format) {
        return covers(product[order_axis], format.image_channel_order) &&
               covers(product[channel_axis], format.image_channel_data_type);
    });
}

// Joins the products that differ on this axis alone.
std::vector<Product> merge_along(std::vector<Product> products, Axis axis) {
    std::map<Product, std::set<cl_uint>> merged;
    for (Product& product : products) {
        const auto values = std::exchange(product[axis], {});
        merged[product].insert(values.begin(), values.end());
    }
    products.clear();
    for (const auto& [rest, values] : merged)
        products.emplace_back(rest)[axis].assign(values.begin(), values.end());
    return products;
}

std::string product_text(Product product) {
    if (product[type_axis].size() == no_image_formats().size() / image_accesses.size())
        product[type_axis].clear();
    if (product[access_axis].size() == image_accesses.size()) product[access_axis].clear();
    std::string text;
    for (std::size_t axis = 0; axis < product.size(); ++axis) {
        for (const cl_uint value : product[axis])
            text.append(text.empty() ? "" : " ") += api::enum_text(value, group_of(axis));
    }
    return text;
}

} // namespace

std::vector<ImageFormats> no_image_formats() {
    std::vector<ImageFormats> lists;
    for (cl_uint type = CL_MEM_OBJECT_IMAGE2D; is_image_type(type); ++type) {
        for (const cl_uint access : image_accesses) lists.push_back({type, access, {}});
    }
    return lists;
}

bool is_core_format(const cl_image_format& format) {
    return is_channel_order(format.image_channel_order) &&
           is_channel_type(format.image_channel_data_type);
}

void add_image_formats(std::vector<ImageFormats>& lists, std::string_view text) {
    const Product product = parse_product(text);
    if (product[order_axis].empty() || product[channel_axis].empty())
        throw Error("a channel order and a channel type are needed, such as CL_RGBA CL_FLOAT");
    if (lists.empty()) lists = no_image_formats();
    std::vector<cl_image_format> formats;
    for (const cl_uint order : product[order_axis]) {
        for (const cl_uint channel : product[channel_axis]) formats.push_back({order, channel});
    }
    for (ImageFormats& list : lists) {
        if (!covers(product, list)) continue;
        erase_formats(list, product);
        list.formats.insert(list.formats.end(), formats.begin(), formats.end());
    }
}

void remove_image_formats(std::vector<ImageFormats>& lists, std::string_view text) {
    const Product product = parse_product(text);
    for (ImageFormats& list : lists) {
        if (covers(product, list)) erase_formats(list, product);
    }
}

std::vector<std::string> image_format_products(const std::vector<ImageFormats>& lists) {
    std::vector<Product> products;
    for (const ImageFormats& list : lists) {
        for (const auto& [order, channel] : list.formats) {
            products.push_back(
                {{{list.image_type}, {static_cast<cl_uint>(list.access)}, {order}, {channel}}});
        }
    }
    for (const Axis axis : {type_axis, access_axis, channel_axis, order_axis})
        products = merge_along(std::move(products), axis);
    std::vector<std::string> texts;
    texts.reserve(products.size());
    for (const Product& product : products) texts.push_back(product_text(product));
    return texts;
}

} // namespace clshim::profile
