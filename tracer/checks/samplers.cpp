// Samplers.
#include "core/api/enums.hpp"
#include "core/api/lists.hpp"
#include "tracer/checks/family.hpp"
#include "tracer/checks/properties.hpp"

namespace clshim::checks {
namespace {

constexpr Rule sampler_mode{
    "sampler-mode", "CL_INVALID_VALUE", "was given a mode that does not exist",
    "The modes are plain integers, so they can change places. The CLK_* constants of kernels have "
    "other values than the host's CL_ADDRESS_* and CL_FILTER_*."};

bool is_addressing_mode(Word mode) {
    return mode >= CL_ADDRESS_NONE && mode <= CL_ADDRESS_MIRRORED_REPEAT;
}
bool is_filter_mode(Word mode) { return mode == CL_FILTER_NEAREST || mode == CL_FILTER_LINEAR; }

bool check_sampler_modes(Verdict& v, Word normalized, Word addressing, Word filter) {
    const bool swapped = is_filter_mode(addressing) && is_addressing_mode(filter);
    const auto refuse = [&](std::string_view name, Word value, std::string_view fix) {
        return v.refuse(sampler_mode, "{} is {}", "{2}", name,
                        api::enum_text(static_cast<std::int64_t>(value)),
                        swapped ? "swap the addressing mode and the filter mode" : fix);
    };
    if (normalized > CL_TRUE)
        return refuse("normalized_coords", normalized, "pass CL_TRUE or CL_FALSE");
    if (!is_addressing_mode(addressing))
        return refuse("addressing_mode", addressing, "pass one of CL_ADDRESS_*");
    // Vendors add filters, outside the range of the core API's values.
    constexpr Word first_vendor_value = 0x4000;
    return is_filter_mode(filter) || (filter >= first_vendor_value && !v.core_only()) ||
           refuse("filter_mode", filter, "pass CL_FILTER_NEAREST or CL_FILTER_LINEAR");
}

bool check_create_sampler(const api::CreateSampler& args, Verdict& v) {
    return check_sampler_modes(v, args.normalized_coords, args.addressing_mode, args.filter_mode);
}

bool check_sampler_properties(const api::CreateSamplerWithProperties& args, Verdict& v) {
    const auto value = [&](Word name, Word otherwise) {
        const Word* given = api::find_property(api::property_list(args.sampler_properties), name);
        return given != nullptr ? *given : otherwise;
    };
    return check_property_names(
               v, args.sampler_properties,
               {CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_FILTER_MODE},
               CL_INVALID_VALUE) &&
           check_sampler_modes(v, value(CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE),
                               value(CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP),
                               value(CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST));
}

constexpr std::array sampler_rules{&sampler_mode};

} // namespace

constexpr Family sampler_family{"Samplers", sampler_rules, [](CheckTable& table) {
                                    table.add<check_create_sampler, check_sampler_properties>();
                                }};

} // namespace clshim::checks
