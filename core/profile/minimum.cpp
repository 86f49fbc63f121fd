#include "core/profile/minimum.hpp"

#include "core/profile/built_in.hpp"
#include "core/profile/profile_file.hpp"
#include "core/profile/values.hpp"

namespace clshim::profile {
namespace {

Draft read_minimum(const std::string& name) {
    return read_profile_file(find_built_in(name)->text, name,
                             [](const std::string& base) { return read_minimum(base).profile; });
}

} // namespace

const Draft* Minimum::operator->() const {
    if (!draft_) draft_ = read_minimum(embedded_ ? "minimum-embedded-1.2" : "minimum-full-1.2");
    return &*draft_;
}

std::string Minimum::text(cl_uint query) const {
    return value_text(*api::find_query(query), (*this)->bytes(query));
}

} // namespace clshim::profile
