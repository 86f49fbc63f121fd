// clinfo's plain and --raw output: a label and a value on each line. Lines that have no known label
// are prompts, prose, drivers' messages or queries that a profile has no use for.
#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/core.h>

#include "core/profile/clinfo.hpp"
#include "core/profile/clinfo_labels.hpp"
#include "core/profile/values.hpp"
#include "core/support/text.hpp"

namespace clshim::profile {
namespace {

struct LabelledLine {
    Label label;
    std::string_view value;
    std::size_t number;
};

// What follows a label is a value if a gap sets it off or, in a paste whose spaces a web page has
// collapsed, if it does not read like the rest of a longer label.
bool is_value_after(std::string_view label, std::string_view rest) {
    if (rest.empty() || rest.starts_with("  ") || rest.starts_with('\t')) return true;
    if (rest.starts_with(':') || rest.starts_with(" :")) return true;
    if (!rest.starts_with(' ') || rest.find("   ") != std::string_view::npos) return false;
    rest.remove_prefix(1);
    if (rest.starts_with('('))
        return rest.starts_with("(n/a)") || rest.starts_with("(core") || rest.starts_with("(cl_");
    const bool one_word = label.find(' ') == std::string_view::npos || label == "Max size";
    return !one_word || rest == "Yes" || rest == "No" || (rest[0] >= '0' && rest[0] <= '9');
}

class LabelFinder {
public:
    LabelFinder() {
        for (const Label& label : clinfo_labels()) by_text_.emplace(lowercase(label.text), &label);
    }

    std::optional<LabelledLine> find(const Line& line) const {
        auto text = trim(line.text);
        // --raw starts a line with "[NV/0]".
        if (text.starts_with('[')) text = trim(text.substr(text.find(']') + 1));
        if (text.starts_with("CL_")) {
            const auto name = text.substr(0, text.find_first_of(" \t"));
            const cl_uint query = query_named(name);
            if (query == 0) return std::nullopt;
            return LabelledLine{{name, {query}}, trim(text.substr(name.size())), line.number};
        }
        constexpr std::size_t longest_label = 60;
        const std::string lower = lowercase(text.substr(0, longest_label));
        for (std::size_t end = lower.size(); end > 0; --end) {
            if (end < text.size() && is_word_character(text[end])) continue;
            const auto found = by_text_.find(std::string_view(lower).substr(0, end));
            if (found == by_text_.end()) continue;
            if (!is_value_after(found->second->text, text.substr(end))) return std::nullopt;
            auto value = trim(text.substr(end));
            if (value.starts_with(':')) value = trim(value.substr(1));
            return LabelledLine{*found->second, value, line.number};
        }
        return std::nullopt;
    }

private:
    std::map<std::string, const Label*, std::less<>> by_text_;
};

// A last line without its newline may have lost characters, and "15010" would pass for a size.
bool shows_its_end(std::string_view value) {
    constexpr std::array ends{")",     "Yes",    "No",  "CL_TRUE", "CL_FALSE",
                              "bytes", "pixels", "MHz", "Endian"};
    return std::ranges::any_of(ends, [&](const char* end) { return value.ends_with(end); });
}

// Leaves out a last line that may be cut off, or only its last item if it is a list of extensions.
std::vector<Line> whole_lines(std::string_view text) {
    std::vector<Line> lines = lines_of(text);
    if (lines.empty() || text.ends_with('\n') || shows_its_end(trim(lines.back().text)))
        return lines;
    auto& last = lines.back().text;
    if (last.find(" cl_") == std::string_view::npos) {
        lines.pop_back();
    } else if (const auto item = last.substr(last.rfind(' ')); last.find(":0x") < last.size()) {
        constexpr std::size_t whole_version = std::string_view(":0x400000").size();
        if (item.size() - std::min(item.size(), item.find(':')) < whole_version)
            last.remove_suffix(item.size());
    }
    return lines;
}

class LineReader {
public:
    explicit LineReader(const std::string& file) : file_(file) {}

    std::vector<Readings> read(std::string_view text) {
        const LabelFinder labels;
        for (const Line& line : whole_lines(text)) {
            if (continues_list(line)) continue;
            if (trim(line.text).starts_with("```")) in_device_ = false;
            if (const auto labelled = labels.find(line)) take(*labelled);
        }
        // Without all of its flags a set of bits would be below the specification's minimum.
        if (in_flags_ && heading_ != 0) devices_.back().erase(heading_);
        return std::move(devices_);
    }

private:
    // "cl_khr_fp64    0x400000 (1.0.0)", under the first entry of such a list.
    bool continues_list(const Line& line) {
        const auto words = list_items(line.text);
        const bool entry = words.size() == 3 && words[2].starts_with('(') &&
                           (words[1].starts_with("0x") || words[1] == "0");
        if (list_ != nullptr && entry) list_->text.append(" ") += line.text;
        if (!entry && !words.empty()) list_ = nullptr;
        return entry && list_ != nullptr;
    }

    void take(const LabelledLine& line) {
        const LabelRole role = line.label.role;
        if (role == LabelRole::start) *this = LineReader(file_, std::move(devices_));
        if (role == LabelRole::end) ended_ = true;
        in_flags_ = false;
        if (ended_ || role == LabelRole::start) return;
        if (role == LabelRole::device_list) return choose_platform();
        const cl_uint query = line.label.queries[0];
        if (query != 0 && query < CL_DEVICE_TYPE) return take_platform_value(query, line);
        if (starts_device(line)) start_device(query);
        if (in_device_) take_device_line(line);
    }

    void take_platform_value(cl_uint query, const LabelledLine& line) {
        if (platforms_.empty() || !listing_ || platforms_.back().contains(query))
            add_listed(platforms_, {}, file_);
        listing_ = true;
        in_device_ = false;
        store(platforms_.back(), query, line.value, line.number);
    }

    // Platforms are described first, and each is named again above its devices.
    void choose_platform() {
        if (!std::exchange(listing_, false)) return;
        platform_ = platforms_.back();
        if (platform_.size() > 1 || !platform_.contains(CL_PLATFORM_NAME)) return;
        for (std::size_t i = next_platform_; i + 1 < platforms_.size(); ++i) {
            const auto name = platforms_[i].find(CL_PLATFORM_NAME);
            if (name == platforms_[i].end() ||
                name->second.text != platform_[CL_PLATFORM_NAME].text)
                continue;
            platform_ = platforms_[i];
            next_platform_ = i + 1;
            break;
        }
    }

    // A device starts with its name or, in AMD's clinfo, its type.
    bool starts_device(const LabelledLine& line) const {
        const cl_uint query = line.label.queries[0];
        if (in_device_) return query != 0 && query == first_query_;
        if (query == CL_DEVICE_TYPE) return !platforms_.empty();
        return query == CL_DEVICE_NAME && line.label.text != "Name";
    }

    void start_device(cl_uint query) {
        choose_platform();
        add_listed(devices_, platform_, file_);
        first_query_ = query;
        heading_ = 0;
        in_device_ = true;
    }

    void take_device_line(const LabelledLine& line) {
        const cl_uint query = line.label.queries[0];
        Readings& device = devices_.back();
        if (line.label.role != LabelRole::flag) heading_ = 0;
        switch (line.label.role) {
        case LabelRole::heading:
            heading_ = query;
            if (query != 0 && line.value == "(n/a)") device[query] = {"", line.number};
            break;
        case LabelRole::flag: take_flag(line); break;
        case LabelRole::item:
            device.try_emplace(query, Reading{"", line.number}).first->second.text.append(" ") +=
                line.value;
            break;
        case LabelRole::nv_address: take_nv_address(line); break;
        case LabelRole::core_ids: take_core_ids(line); break;
        default: take_parts(line);
        }
    }

    void take_flag(const LabelledLine& line) {
        if (heading_ == 0 || line.value.starts_with('<')) return;
        if (line.value != "Yes" && line.value != "No") {
            refuse(file_, line.number,
                   fmt::format("{}: '{}' is neither Yes nor No", line.label.text, line.value));
        }
        Reading& bits =
            devices_.back().try_emplace(heading_, Reading{"", line.number}).first->second;
        if (line.value == "Yes") bits.text.append("|") += line.label.flag;
        in_flags_ = true;
    }

    void take_nv_address(const LabelledLine& line) {
        const auto address = pci_address(line.value);
        if (!address) return;
        const auto [domain, bus, device, function] = *address;
        for (const auto& [name, number] : {std::pair{"CL_DEVICE_PCI_DOMAIN_ID_NV", domain},
                                           {"CL_DEVICE_PCI_BUS_ID_NV", bus},
                                           {"CL_DEVICE_PCI_SLOT_ID_NV", device << 3 | function}})
            store(devices_.back(), query_named(name), std::to_string(number), line.number);
    }

    void take_core_ids(const LabelledLine& line) {
        cl_ulong bits = 0;
        for (const auto word : list_items(line.value)) {
            unsigned id = 0;
            if (std::from_chars(word.begin(), word.end(), id).ec != std::errc{} || id >= 64) return;
            bits |= cl_ulong{1} << id;
        }
        store(devices_.back(), line.label.queries[0], std::to_string(bits), line.number);
    }

    // "4 / 1", "8192x8192 pixels", "9.0" and "64, Little-Endian" each hold several answers. A
    // remark or "pixels" may follow them.
    void take_parts(const LabelledLine& line) {
        const auto& queries = line.label.queries;
        if (line.value.starts_with('<')) return;
        if (queries[1] == 0) return store(devices_.back(), queries[0], line.value, line.number);
        const auto parts = split(line.value.substr(0, line.value.find_first_of("(p")),
                                 queries[1] == CL_DEVICE_ENDIAN_LITTLE ? "," : "/x.");
        for (std::size_t i = 0; i < std::min(parts.size(), queries.size()) && queries[i] != 0; ++i)
            store(devices_.back(), queries[i], trim(parts[i]), line.number);
    }

    void store(Readings& owner, cl_uint query, std::string_view value, std::size_t line) {
        std::string text(value);
        if (query == CL_DEVICE_MAX_WORK_ITEM_SIZES) std::ranges::replace(text, 'x', ' ');
        if (query == CL_DEVICE_ENDIAN_LITTLE && text.starts_with("Little")) text = "Yes";
        if (query == CL_DEVICE_ENDIAN_LITTLE && text.starts_with("Big")) text = "No";
        const auto [entry, is_new] = owner.try_emplace(query, Reading{text, line});
        const api::Query& described = *api::find_query(query);
        if (!is_new && entry->second.text != text) {
            refuse(file_, line,
                   fmt::format("{} is '{}', but line {} gives '{}'", described.name, text,
                               entry->second.line, entry->second.text));
        }
        list_ = described.type.meaning == api::Meaning::name_version ? &entry->second : nullptr;
    }

    LineReader(std::string file, std::vector<Readings> devices)
        : file_(std::move(file)), devices_(std::move(devices)) {}

    std::string file_;
    std::vector<Readings> devices_;
    std::vector<Readings> platforms_;
    Readings platform_;
    std::size_t next_platform_ = 0;
    Reading* list_ = nullptr; // The versioned list that the next line may continue.
    cl_uint first_query_ = 0;
    cl_uint heading_ = 0;
    bool listing_ = false; // The last line was about a platform.
    bool in_device_ = false;
    bool in_flags_ = false;
    bool ended_ = false;
};

} // namespace

std::vector<Readings> read_clinfo_lines(std::string_view text, const std::string& file) {
    return LineReader(file).read(text);
}

} // namespace clshim::profile
