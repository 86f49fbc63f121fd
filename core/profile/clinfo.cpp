#include "core/profile/clinfo.hpp"

#include "core/api/enums.hpp"
#include "core/profile/built_in.hpp"
#include "core/profile/values.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace clshim::profile {
namespace {

constexpr std::size_t most_devices = 256;

// The length of the terminal colour code that starts the text, or 0.
std::size_t colour_code_length(std::string_view text) {
    if (!text.starts_with("\x1b[")) return 0;
    return std::min(text.find_first_not_of("0123456789;", 2), text.size() - 1) + 1;
}

// Undoes what quoting, terminals and web pages do to a paste. Line numbers stay.
std::string unquoted_paste(std::string_view text) {
    constexpr std::string_view no_break_space = "\xC2\xA0";
    std::string plain;
    for (const Line& line : lines_of(text)) {
        auto rest = line.text;
        rest.remove_prefix(std::min(rest.find_first_not_of("> \t"), rest.size()));
        while (!rest.empty()) {
            const bool space = rest.starts_with(no_break_space);
            const std::size_t code = colour_code_length(rest);
            if (code == 0) plain += space ? ' ' : rest[0];
            rest.remove_prefix(space ? no_break_space.size() : std::max<std::size_t>(code, 1));
        }
        plain += '\n';
    }
    if (!plain.empty() && !text.ends_with('\n') && !text.ends_with('\r')) plain.pop_back();
    return plain;
}

void state_reading(Draft& draft, cl_uint query, const Reading& reading) {
    const api::Query& described = *api::find_query(query);
    const auto text = profile_wording(described, reading.text);
    if (!text) return;
    if (query != CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)
        return draft.state(query, *text, reading.line);
    try {
        draft.profile.kernel_work_group_multiple = parse_number(*text);
    } catch (const Error& error) {
        refuse(draft.file, reading.line, fmt::format("{}: {}", described.name, error.what()));
    }
}

Draft draft_of(const Readings& readings, const std::string& file) {
    Draft draft;
    draft.file = file;
    for (const auto& [query, reading] : readings) state_reading(draft, query, reading);
    // The dimensions are printed first, so a list that is too short at the very end was cut off.
    if (draft.bytes(CL_DEVICE_MAX_WORK_ITEM_SIZES).size() < 3 * sizeof(std::size_t) &&
        draft.number(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS) >= 3 &&
        !draft.has(CL_DEVICE_MAX_WORK_GROUP_SIZE))
        draft.erase(CL_DEVICE_MAX_WORK_ITEM_SIZES);
    adopt_driver_habits(draft);
    draft.profile.name = name_from(draft.text(CL_DEVICE_NAME));
    draft.profile.source = fmt::format("clinfo output in {}", file.substr(file.rfind('/') + 1));
    return draft;
}

} // namespace

cl_uint query_named(std::string_view name) {
    // By value, since older versions print other names for the same queries.
    const auto value = api::find_value(api::Group::general, name);
    const api::Query* query = value ? api::find_query(static_cast<cl_ulong>(*value)) : nullptr;
    if (query == nullptr) return 0;
    const bool wanted =
        belongs_in_profile(*query) || query->value == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE;
    return wanted ? query->value : 0;
}

void check_length(cl_uint query, const Reading& reading, const std::string& file) {
    if (reading.text.size() <= longest_value) return;
    refuse(
        file, reading.line,
        fmt::format("{}: it is longer than {} bytes", api::find_query(query)->name, longest_value));
}

void add_listed(std::vector<Readings>& listed, const Readings& start, const std::string& file) {
    if (listed.size() == most_devices)
        refuse(file, 0, fmt::format("it lists more than {} platforms or devices", most_devices));
    for (const auto& [query, reading] : start) check_length(query, reading, file);
    listed.push_back(start);
}

std::vector<Draft> read_clinfo(std::string_view text, const std::string& file) {
    const std::string paste = unquoted_paste(text);
    const auto key = paste.find("\"platforms\"");
    const auto brace = key == std::string::npos ? key : paste.rfind('{', key);
    const auto devices = brace == std::string::npos ? read_clinfo_lines(paste, file)
                                                    : read_clinfo_json(paste, brace, file);
    std::vector<Draft> drafts;
    for (const Readings& readings : devices) {
        // Nothing is known of a device whose output stops in its first line.
        if (readings.lower_bound(CL_DEVICE_TYPE) != readings.end())
            drafts.push_back(draft_of(readings, file));
    }
    if (drafts.empty()) {
        refuse(file, std::max<std::size_t>(1, lines_of(text).size()),
               "it ends without a device; expected the output of clinfo (plain, --raw or --json), "
               "or a profile file that starts with 'clshim_profile = 1'");
    }
    return drafts;
}

} // namespace clshim::profile
