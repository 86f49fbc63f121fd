// What a rule or an OpenCL error means, and the reference page of all rules.
#include <algorithm>
#include <charconv>

#include "cli/verb.hpp"
#include "core/api/enums.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"
#include "tracer/checks/catalogue.hpp"

namespace clshim::cli {
namespace {

using Rules = std::vector<const findings::Rule*>;

constexpr Option markdown_flag{"markdown", option::both, option::flag, "",
                               "Print the reference page of all rules"};

constexpr std::string_view reference_introduction = R"(# Rules

<!-- Generated: clshim explain --markdown > docs/rules.md -->

Each finding names its rule in brackets. `clshim explain RULE` prints one of the entries below, and
`clshim explain CL_INVALID_VALUE` or `clshim explain -30` lists the rules behind an error code.

| Where | What a broken rule with a code does |
|---|---|
| `clshim mock` | The call fails with that code, even with `--check off`. A rule in the profile's `tolerated_rules` only warns. |
| `clshim trace` | It is reported before the driver runs, and the program gets the driver's own result. Flags, properties and formats that may be a vendor's own are left to the driver. |

Looking for a device, a query's size or a capability that is not there is never a finding.
)";

std::string_view severity_name(const findings::Rule& rule) {
    return std::array{"note", "warning", "error"}[static_cast<std::size_t>(rule.severity)];
}

std::vector<std::string_view> codes_of(const findings::Rule& rule) {
    return split(rule.status, ", ");
}

std::string paragraph(std::string_view text, std::size_t indent) {
    constexpr std::size_t width = 80;
    std::string lines;
    std::size_t column = width;
    for (const std::string_view word : split(text)) {
        const bool fits = column + 1 + word.size() <= width;
        lines += fits ? " " : '\n' + std::string(indent, ' ');
        lines += word;
        column = (fits ? column + 1 : indent) + word.size();
    }
    return lines + '\n';
}

// Underscores inside a word need no escape, but those that start one do.
std::string markdown_text(std::string_view text) {
    std::string escaped;
    char before = ' ';
    for (const char each : text) {
        const bool opens = each == '_' && (before == ' ' || before == '\0' || before == '*');
        if (opens || each == '*' || each == '|' || each == '<') escaped += '\\';
        escaped += each;
        before = opens ? '\0' : each;
    }
    return escaped;
}

std::string reference_page() {
    std::string page(reference_introduction);
    for (const checks::Section& section : checks::catalogue()) {
        page += fmt::format("\n## {}\n\n| Rule | Severity | Code | Meaning |\n|---|---|---|---|\n",
                            section.title);
        for (const findings::Rule* rule : section.rules) {
            page += fmt::format("| `{}` | {} | {} | {} |\n", rule->id, severity_name(*rule),
                                rule->status, markdown_text(rule->explanation));
        }
    }
    return page;
}

std::string rule_index() {
    std::string index;
    for (const checks::Section& section : checks::catalogue()) {
        std::string ids;
        for (const findings::Rule* rule : section.rules) ids.append(rule->id).append(" ");
        index.append(section.title).append(paragraph(ids, 2));
    }
    return index;
}

std::string rule_entry(const findings::Rule& rule) {
    std::string text =
        fmt::format("{} ({}){}", rule.id, severity_name(rule), paragraph(rule.explanation, 2));
    if (!rule.status.empty()) text += paragraph("Code: " + list_text(codes_of(rule)), 2).substr(1);
    return text;
}

std::string error_entry(const api::Enumerator& error, const Rules& rules) {
    std::string causes;
    for (const findings::Rule* rule : rules) {
        if (std::ranges::count(codes_of(*rule), error.name) != 0)
            causes += fmt::format("\n  {}{}", rule->id, paragraph(rule->explanation, 4));
    }
    const std::string_view heading = error.value == CL_SUCCESS ? ": the call worked."
                                     : causes.empty()          ? ". No rule gives this code."
                                                               : ". These rules give it:";
    return fmt::format("{} is {}{}\n{}", error.name, error.value, heading, causes);
}

std::string entry_for(const std::string& word) {
    Rules rules;
    for (const checks::Section& section : checks::catalogue())
        rules.insert(rules.end(), section.rules.begin(), section.rules.end());
    // As it is copied from a finding, or typed in haste.
    const auto parts = split(word, "[] \t\r\n");
    const std::string wanted = lowercase(parts.size() == 1 ? parts[0] : word);
    std::int32_t number = 0;
    const char* const end = wanted.data() + wanted.size();
    const auto parsed = std::from_chars(wanted.data(), end, number);
    const bool is_number = parsed.ptr == end && parsed.ec == std::errc();

    std::vector<std::string_view> names;
    for (const findings::Rule* rule : rules) {
        if (rule->id == wanted) return rule_entry(*rule);
        names.push_back(rule->id);
    }
    for (const api::Enumerator& error : api::enum_group(api::Group::status).members) {
        const std::string name = lowercase(error.name);
        if (is_number ? error.value == -std::abs(std::int64_t{number})
                      : name == wanted || name == "cl_" + wanted)
            return error_entry(error, rules);
        names.push_back(error.name);
    }
    if (is_number)
        throw Error("{} is no error code of OpenCL or of a Khronos-registered extension", number);
    const std::string hint = suggestion(wanted, names);
    throw Error("'{}' is no rule and no OpenCL error{}", printable(word),
                hint.empty() ? "; clshim explain lists the rules" : hint);
}

int explain(const Command& command) {
    if (command.settings.has(markdown_flag)) {
        if (!command.operands.empty())
            throw Error("--markdown prints all rules, and takes no name");
        print(reference_page());
    } else {
        print(command.operands.empty() ? rule_index() : entry_for(command.operands[0]));
    }
    return 0;
}

} // namespace

Verb explain_verb() {
    return {"explain",
            "Say what a rule or an OpenCL error means",
            "[RULE|ERROR_NAME|ERROR_NUMBER]",
            0,
            1,
            {&markdown_flag},
            "  clshim explain buffer-host-ptr-unused\n"
            "  clshim explain CL_INVALID_WORK_GROUP_SIZE\n"
            "  clshim explain -37",
            explain};
}

} // namespace clshim::cli
