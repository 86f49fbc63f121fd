#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/settings/options.hpp"

namespace clshim {

// The launcher keeps the user's OCL_ICD_* variables under this prefix while its own are in force.
inline constexpr std::string_view saved_variable_prefix = "CLSHIM_SAVED_";

class Settings {
public:
    // Throws Error for a bad value.
    static Settings from_environment();
    // One message for each CLSHIM_* variable that is no option.
    static std::vector<std::string> unknown_variables();
    static std::string variable_name(const Option& option);

    // No values unsets it. Throws Error for a bad value, which it blames on `given_as`.
    void set(const Option& option, std::vector<std::string> values, std::string_view given_as = "");

    bool has(const Option& option) const { return values_.contains(&option); }
    // Unless it is set, a choice has its default and any other is empty.
    std::string value(const Option& option) const;
    std::vector<std::string> values(const Option& option) const;
    // As the option's variable holds it.
    std::string variable_value(const Option& option) const;

private:
    std::map<const Option*, std::vector<std::string>> values_;
};

} // namespace clshim
