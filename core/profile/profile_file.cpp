#include "core/profile/profile_file.hpp"

#include <algorithm>
#include <optional>

#include "core/profile/image_formats.hpp"
#include "core/profile/values.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace clshim::profile {
namespace {

// Each `+=` or `-=` rewrites its list, so their number has a bound.
constexpr std::size_t most_entries = 1000;

enum class Change : std::uint8_t { set, add, remove };

struct Entry {
    std::size_t line;
    std::string_view key;
    Change change;
    std::string value;
};

std::string_view without_comment(std::string_view text) {
    for (auto at = text.find('#'); at < text.size(); at = text.find('#', at + 1)) {
        const bool starts_word = at == 0 || text[at - 1] == ' ' || text[at - 1] == '\t';
        if (starts_word) return trim(text.substr(0, at));
    }
    return trim(text);
}

std::optional<Entry> entry_on(const Line& line) {
    const auto text = trim(line.text);
    const std::string_view key(text.begin(), std::ranges::find_if_not(text, is_word_character));
    auto rest = trim(text.substr(key.size()));
    const Change change = rest.starts_with("+=")   ? Change::add
                          : rest.starts_with("-=") ? Change::remove
                                                   : Change::set;
    if (key.empty() || (change == Change::set && !rest.starts_with('='))) return std::nullopt;
    rest = trim(rest.substr(rest.find('=') + 1));
    return Entry{line.number, key, change,
                 std::string(rest.starts_with('"') ? rest : without_comment(rest))};
}

std::vector<Entry> entries_of(std::string_view text, const std::string& file) {
    std::vector<Entry> entries;
    for (const Line& line : lines_of(text)) {
        const auto content = without_comment(line.text);
        if (content.empty()) continue;
        if (auto entry = entry_on(line)) {
            entries.push_back(std::move(*entry));
        } else if (!entries.empty() && content.data() != line.text.data()) {
            std::string& value = entries.back().value;
            value.append(value.empty() ? "" : " ") += content;
        } else {
            refuse(file, line.number, fmt::format("expected KEY = VALUE, found '{}'", content));
        }
        if (entries.size() > most_entries)
            refuse(file, line.number, fmt::format("a profile has at most {} values", most_entries));
    }
    return entries;
}

std::string unquoted(std::string_view value) {
    if (!value.starts_with('"')) return std::string(value);
    const auto end = value.find('"', 1);
    if (end == std::string_view::npos) throw Error("the closing quote is missing");
    if (!without_comment(value.substr(end + 1)).empty())
        throw Error("text follows the closing quote");
    std::string text;
    for (std::size_t i = 1; i < end; ++i) {
        const bool escape = value.substr(i).starts_with("\\x") && i + 3 < end;
        text += escape ? static_cast<char>(parse_number(fmt::format("0{}", value.substr(i + 1, 3))))
                       : value[i];
        if (escape) i += 3;
    }
    return text;
}

bool is_list(const api::Query& query) {
    return query.type.meaning == api::Meaning::bits ||
           query.type.meaning == api::Meaning::name_version ||
           query.value == CL_DEVICE_EXTENSIONS || query.value == CL_PLATFORM_EXTENSIONS ||
           query.value == CL_DEVICE_PARTITION_PROPERTIES;
}

void check_present(const api::Query& query, std::string_view bytes, std::string_view unwanted) {
    const std::string text = value_text(query, bytes);
    auto present = list_items(text);
    for (const auto item : list_items(text)) present.push_back(item.substr(0, item.rfind(':')));
    std::ranges::sort(present);
    for (const auto item : list_items(unwanted)) {
        if (!std::ranges::binary_search(present, item))
            throw Error("it has no '{}' to remove{}", item, suggestion(item, present));
    }
}

void apply_query(Draft& draft, const api::Query& query, const Entry& entry) {
    if (entry.change == Change::set) {
        draft.set(query.value, entry.value);
    } else if (!is_list(query)) {
        throw Error("it is not a list, so it takes '=' only");
    } else if (entry.change == Change::add) {
        draft.add_items(query.value, entry.value);
    } else {
        check_present(query, draft.bytes(query.value), entry.value);
        draft.remove_items(query.value, entry.value);
    }
    draft.profile.defaulted.erase(query.value);
    draft.lines[query.value] = entry.line;
}

void apply_formats(Draft& draft, const Entry& entry) {
    auto& lists = draft.profile.image_formats;
    if (entry.change == Change::set) lists = no_image_formats();
    const auto change = entry.change == Change::remove ? remove_image_formats : add_image_formats;
    if (!list_items(entry.value).empty()) change(lists, entry.value);
    draft.profile.defaulted.erase(image_formats_key);
    draft.lines[image_formats_key] = entry.line;
}

void apply_rules(Draft& draft, const Entry& entry) {
    auto& rules = draft.profile.tolerated_rules;
    if (entry.change == Change::set) rules.clear();
    for (const auto rule : list_items(entry.value)) {
        if (entry.change != Change::remove) {
            rules.emplace(rule);
        } else if (rules.erase(std::string(rule)) == 0) {
            throw Error("it has no '{}' to remove", rule);
        }
    }
}

void apply_withheld(Draft& draft, const Entry& entry) {
    const auto names = list_items(entry.value);
    draft.profile.withheld.assign(names.begin(), names.end());
}

void apply_target(Draft& draft, const Entry& entry) {
    const auto fits = [](char c) { return is_word_character(c) || c == '-' || c == '.'; };
    if (entry.value.starts_with('-') || !std::ranges::all_of(entry.value, fits))
        throw Error("'{}' is not a Clang target such as nvptx64-nvidia-nvcl", entry.value);
    draft.profile.compiler_target = entry.value;
}

template <std::string Profile::*field>
void apply_text(Draft& draft, const Entry& entry) {
    draft.profile.*field = entry.value;
}

template <std::size_t Profile::*field, cl_uint query>
void apply_kernel_limit(Draft& draft, const Entry& entry) {
    draft.profile.*field = parse_number(entry.value);
    if (draft.profile.*field == 0) throw Error("it must be at least 1");
    draft.profile.defaulted.erase(query);
    draft.lines[query] = entry.line;
}

struct Key {
    std::string_view name;
    void (*apply)(Draft&, const Entry&);
    bool list = false;
};

constexpr std::array other_keys{
    Key{"name", apply_text<&Profile::name>},
    Key{"source", apply_text<&Profile::source>},
    Key{"compiler_target", apply_target},
    Key{"CL_KERNEL_WORK_GROUP_SIZE",
        apply_kernel_limit<&Profile::kernel_work_group_size, CL_KERNEL_WORK_GROUP_SIZE>},
    Key{"CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE",
        apply_kernel_limit<&Profile::kernel_work_group_multiple,
                           CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE>},
    Key{"withheld", apply_withheld},
    Key{"image_formats", apply_formats, true},
    Key{"tolerated_rules", apply_rules, true},
};

[[noreturn]] void refuse_key(std::string_view key) {
    if (key == "extends") throw Error("it takes '=' only");
    if (key == version_key) throw Error("a profile file describes one device");
    std::vector<std::string_view> known{"extends"};
    for (const Key& each : other_keys) known.push_back(each.name);
    for (const api::Query& query : api::queries()) {
        if (belongs_in_profile(query)) known.push_back(query.name);
    }
    throw Error("a profile has no such key{}", suggestion(key, known));
}

void apply_entry(Draft& draft, const Entry& entry) {
    if (const api::Query* query = find_profile_query(entry.key))
        return apply_query(draft, *query, entry);
    const auto* key = std::ranges::find(other_keys, entry.key, &Key::name);
    if (key == other_keys.end()) refuse_key(entry.key);
    if (entry.change != Change::set && !key->list) throw Error("it takes '=' only");
    key->apply(draft, entry);
}

void check_file_version(const std::vector<Entry>& entries, const std::string& file) {
    if (entries.empty() || entries[0].key != version_key) {
        refuse(file, entries.empty() ? 1 : entries[0].line,
               fmt::format("a profile file starts with '{} = {}'", version_key, file_version));
    }
    if (entries[0].value != std::to_string(file_version)) {
        refuse(file, entries[0].line,
               fmt::format("this release of clshim reads profile format {}, not '{}'", file_version,
                           entries[0].value));
    }
}

} // namespace

bool is_profile_file(std::string_view text) {
    if (text.starts_with(version_key)) return true;
    // No line of clinfo's output, nor a prompt above it, is such an assignment.
    for (const Line& line : lines_of(text.substr(0, 16384))) {
        const auto entry = entry_on(line);
        if (entry && (entry->key == version_key || entry->key == "extends" ||
                      find_profile_query(entry->key) != nullptr))
            return true;
    }
    return false;
}

Draft read_profile_file(std::string_view text, const std::string& file, const FindBase& find_base) {
    std::vector<Entry> entries = entries_of(text, file);
    check_file_version(entries, file);
    // The base comes first wherever it is named, since every other line changes it.
    const auto base = std::ranges::find(entries, "extends", &Entry::key);
    if (base != entries.end()) std::rotate(entries.begin() + 1, base, base + 1);

    Draft draft;
    draft.file = file;
    std::map<std::string_view, std::size_t> seen;
    for (Entry& entry : std::span(entries).subspan(1)) {
        try {
            const auto [earlier, first] = seen.emplace(entry.key, entry.line);
            if (!first && entry.change == Change::set)
                throw Error("line {} sets it already", earlier->second);
            entry.value = unquoted(entry.value);
            if (entry.key != "extends" || entry.change != Change::set) {
                apply_entry(draft, entry);
                continue;
            }
            draft.profile = find_base(entry.value);
            draft.profile.name.clear();
            draft.inherited = draft.profile.device;
        } catch (const Error& error) {
            refuse(file, entry.line, fmt::format("{}: {}", entry.key, error.what()));
        }
    }
    return draft;
}

} // namespace clshim::profile
