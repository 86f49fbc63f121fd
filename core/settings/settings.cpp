#include "core/settings/settings.hpp"

#include <unistd.h>

#include <algorithm>

#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace clshim {
namespace {

// A backslash makes a comma part of the value.
std::vector<std::string> split_at_commas(std::string_view text) {
    std::vector<std::string> values(1);
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] == ',') {
            values.emplace_back();
        } else {
            values.back() += text.substr(i).starts_with("\\,") ? text[++i] : text[i];
        }
    }
    std::erase(values, "");
    return values;
}

void require_one_of(std::string_view value, std::string_view choices, std::string_view given_as) {
    const auto valid = split(choices, "|");
    if (std::ranges::count(valid, value) > 0) return;
    throw Error("{} is '{}', but must be {}{}", given_as, value, list_text(valid),
                suggestion(value, valid));
}

} // namespace

std::string Settings::variable_name(const Option& option) {
    std::string name = "CLSHIM_";
    for (const char c : option.name) name += c == '-' ? '_' : static_cast<char>(c - 'a' + 'A');
    return name;
}

Settings Settings::from_environment() {
    Settings settings;
    for (const Option* option : option::all) {
        const std::string name = variable_name(*option);
        const char* text = getenv(name.c_str());
        if (text == nullptr || *text == '\0') continue;
        settings.set(*option,
                     option->repeatable ? split_at_commas(text) : std::vector<std::string>{text},
                     name);
    }
    return settings;
}

std::vector<std::string> Settings::unknown_variables() {
    std::vector<std::string> names;
    std::ranges::transform(option::all, std::back_inserter(names),
                           [](auto* each) { return variable_name(*each); });
    const std::vector<std::string_view> known(names.begin(), names.end());
    std::vector<std::string> messages;
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
        const std::string_view name =
            std::string_view(*entry).substr(0, std::string_view(*entry).find('='));
        if (!name.starts_with("CLSHIM_") || name.starts_with(saved_variable_prefix) ||
            std::ranges::count(known, name) > 0)
            continue;
        messages.push_back(fmt::format("{} is not a setting{}", name, suggestion(name, known)));
    }
    return messages;
}

void Settings::set(const Option& option, std::vector<std::string> values,
                   std::string_view given_as) {
    for (const std::string& value : values) {
        if (value.empty()) throw Error("{} needs a value: {}", given_as, option.placeholder);
        if (option.value == Option::Value::choice)
            require_one_of(value, option.placeholder, given_as);
        if (option.value == Option::Value::flag)
            require_one_of(lowercase(value), "1|0|on|off|true|false|yes|no", given_as);
    }
    if (option.value == Option::Value::flag && !values.empty()) {
        const bool on = std::ranges::count(split("1 on true yes"), lowercase(values.back())) > 0;
        values.assign(on ? 1 : 0, "1");
    }
    if (values.empty()) {
        values_.erase(&option);
    } else {
        values_[&option] = std::move(values);
    }
}

std::string Settings::value(const Option& option) const {
    if (has(option)) return values_.at(&option).back();
    return std::string(option.value == Option::Value::choice ? split(option.placeholder, "|")[0]
                                                             : "");
}

std::vector<std::string> Settings::values(const Option& option) const {
    return has(option) ? values_.at(&option) : std::vector<std::string>{};
}

std::string Settings::variable_value(const Option& option) const {
    if (!option.repeatable) return value(option);
    std::string text;
    for (const std::string& value : values(option)) {
        if (!text.empty()) text += ',';
        for (const char c : value) text.append(c == ',' ? "\\" : "").push_back(c);
    }
    return text;
}

} // namespace clshim
