// Writes the profile file format.
#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/profile/device_info.hpp"
#include "core/profile/image_formats.hpp"
#include "core/profile/profile_file.hpp"
#include "core/profile/values.hpp"
#include "core/support/text.hpp"

namespace clshim::profile {
namespace {

constexpr std::size_t line_width = 100;

// The value as the reader has to be given it to get it back unchanged.
std::string quoted_if_needed(std::string_view value) {
    const bool plain = value == trim(value) && !value.starts_with('"') && !value.starts_with('#') &&
                       value.find(" #") == std::string_view::npos && printable(value) == value;
    if (plain) return std::string(value);
    std::string escaped;
    for (const char c : value) {
        const bool special = c == '"' || c == '\\' || c == '\n' || c == '\t';
        escaped += special ? fmt::format("\\x{:02x}", static_cast<int>(c)) : std::string(1, c);
    }
    return '"' + printable(escaped) + '"';
}

bool restates_version_string(cl_uint query) {
    return query == CL_PLATFORM_NUMERIC_VERSION || query == CL_DEVICE_NUMERIC_VERSION ||
           query == CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR;
}

class FileWriter {
public:
    explicit FileWriter(const Profile& profile) : profile_(profile) {}

    std::string text() {
        entry(version_key, std::to_string(file_version));
        entry_if_set("name", profile_.name);
        entry_if_set("source", profile_.source);
        entry_if_set("compiler_target", profile_.compiler_target);
        entry_if_set("tolerated_rules", joined(profile_.tolerated_rules));
        if (!profile_.withheld.empty()) {
            text_ +=
                "\n# The device has these, but the mock does not implement or advertise them.\n";
            entry("withheld", joined(profile_.withheld));
        }
        answers(profile_.platform);
        answers(profile_.device);
        text_ += '\n';
        kernel_limit(CL_KERNEL_WORK_GROUP_SIZE, profile_.kernel_work_group_size);
        kernel_limit(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
                     profile_.kernel_work_group_multiple);
        image_formats();
        return std::move(text_);
    }

private:
    template <class Items>
    static std::string joined(const Items& items) {
        return fmt::format("{}", fmt::join(items, " "));
    }

    void entry(std::string_view key, std::string_view value, bool is_default = false,
               std::string_view sign = "=") {
        const std::string written = quoted_if_needed(value);
        const std::string_view mark = is_default ? "# default: " : "";
        std::string line = fmt::format("{}{} {}", mark, key, sign);
        // Lines are joined with one space, and one that looks like a key would start a new value.
        const bool may_break = written == value && value.find("  ") == std::string_view::npos &&
                               value.find('=') == std::string_view::npos;
        for (const auto word : split(written, may_break ? " " : "")) {
            if (may_break && line.size() + 1 + word.size() > line_width) {
                text_.append(line) += '\n';
                line = is_default ? "#  " : "   ";
            }
            line.append(" ") += word;
        }
        text_.append(line) += '\n';
    }

    void entry_if_set(std::string_view key, std::string_view value) {
        if (!value.empty()) entry(key, value);
    }

    // What follows from another answer is left out, so that an edit has one place to change.
    void answer(const api::Query& query, std::string_view bytes) {
        const bool is_default = profile_.defaulted.contains(query.value);
        if (query.name.ends_with("_EXTENSIONS_WITH_VERSION")) {
            auto entries = array_of<cl_name_version>(bytes);
            std::erase_if(entries, [](const auto& each) { return each.version == version(1, 0); });
            entry_if_set(query.name, value_text(query, bytes_of(entries)));
        } else if (query.name.ends_with("_EXTENSIONS")) {
            entry(query.name, joined(split(value_text(query, bytes))), is_default);
        } else if (!restates_version_string(query.value)) {
            entry(query.name, value_text(query, bytes), is_default);
        }
    }

    void answers(const Answers& all) {
        std::map<std::string_view, cl_uint> by_name;
        for (const auto& [query, bytes] : all) by_name.emplace(api::find_query(query)->name, query);
        text_ += '\n';
        // Who the device is comes first; the alphabet keeps related limits together after that.
        for (const cl_uint query : {CL_PLATFORM_NAME, CL_DEVICE_NAME, CL_DEVICE_VENDOR,
                                    CL_DEVICE_TYPE, CL_DEVICE_VERSION, CL_DRIVER_VERSION}) {
            if (by_name.erase(api::find_query(query)->name) > 0)
                answer(*api::find_query(query), all.at(query));
        }
        for (const auto& [name, query] : by_name) answer(*api::find_query(query), all.at(query));
    }

    void kernel_limit(cl_uint query, std::size_t value) {
        if (value == 0) return;
        entry(api::find_query(query)->name, std::to_string(value),
              profile_.defaulted.contains(query));
    }

    void image_formats() {
        const bool is_default = profile_.defaulted.contains(image_formats_key);
        std::string_view sign = "=";
        for (const std::string& product : image_format_products(profile_.image_formats))
            entry("image_formats", product, is_default, std::exchange(sign, "+="));
        if (sign == "=" && !profile_.image_formats.empty()) entry("image_formats", "");
    }

    const Profile& profile_;
    std::string text_;
};

} // namespace

std::string file_text(const Profile& profile) { return FileWriter(profile).text(); }

} // namespace clshim::profile
