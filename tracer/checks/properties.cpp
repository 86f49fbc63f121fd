#include "tracer/checks/properties.hpp"

#include <algorithm>

#include "core/api/enums.hpp"
#include "tracer/checks/family.hpp"

namespace clshim::checks {
namespace {

constexpr std::string_view property_codes = "CL_INVALID_PROPERTY, CL_INVALID_VALUE";

constexpr Rule property_unknown{
    "property-unknown", property_codes, "was given a property that it does not have",
    "A property list holds pairs of a name and a value, and ends with 0. A list without that end, "
    "or with a value but no name, shows as an unknown name."};
constexpr Rule property_repeated{"property-repeated", property_codes,
                                 "was given one property twice",
                                 "Each name may come only once, even with the same value."};
constexpr Rule property_value{"property-value", property_codes,
                              "was given a value that a property cannot have",
                              "The finding lists the values that the property can have."};

constexpr std::array property_rules{&property_unknown, &property_repeated, &property_value};

std::string property_text(Word name) { return api::enum_text(static_cast<std::int64_t>(name)); }

} // namespace

constexpr Family property_family{"Property lists", property_rules};

bool check_property_names(Verdict& verdict, const void* properties,
                          std::initializer_list<Word> known, cl_int code) {
    const auto* list = static_cast<const Word*>(properties);
    // It ends soon, terminated or not, because no name can come twice.
    for (std::size_t i = 0; list != nullptr && list[i] != 0; i += 2) {
        if (std::ranges::count(known, list[i]) == 0) {
            return verdict.core_only() &&
                   verdict.refuse({property_unknown, code},
                                  "entry {} of the list is {}, which is no property here",
                                  "give pairs of a name and a value, end them with 0, and check "
                                  "for an extension before using its names",
                                  i, property_text(list[i]));
        }
        for (std::size_t earlier = 0; earlier < i; earlier += 2) {
            if (list[earlier] != list[i]) continue;
            return verdict.refuse({property_repeated, code}, "entries {} and {} are both {}",
                                  "give {2} once", earlier, i, property_text(list[i]));
        }
    }
    return true;
}

bool refuse_property_value(Verdict& verdict, Word name, Word value, std::string_view allowed,
                           cl_int code) {
    return verdict.refuse({property_value, code}, "{} is {}", "make it {2}", property_text(name),
                          property_text(value), allowed);
}

} // namespace clshim::checks
