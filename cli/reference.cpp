#include "cli/reference.hpp"

#include <fmt/core.h>

#include "cli/verb.hpp"
#include "core/support/text.hpp"

namespace clshim::cli {
namespace {

std::string replace_each(std::string_view text, char letter, std::string_view with) {
    std::string replaced;
    for (const char c : text) replaced += c == letter ? with : std::string_view(&c, 1);
    return replaced;
}

std::string roff(std::string_view text) {
    return replace_each(replace_each(text, '\\', "\\e"), '-', "\\-");
}

std::string spelling(const Option& option) {
    const std::string letter = option.letter != '\0' ? fmt::format("-{}, ", option.letter) : "";
    return std::string(trim(fmt::format("{}--{} {}", letter, option.name, option.placeholder)));
}

std::string meaning(const Option& option) {
    return fmt::format("{}.{}", option.help, option.repeatable ? " Repeatable." : "");
}

std::string value_completion(const Option& option) {
    if (option.value == Option::Value::choice)
        return fmt::format("-W '{}'", replace_each(option.placeholder, '|', " "));
    if (&option == &option::device) return R"x(-f -W "$(clshim devices list | cut -d ' ' -f 1)")x";
    return option.value == Option::Value::text ? "-W ''" : "-f";
}

} // namespace

std::string manual_page() {
    std::string page =
        ".TH CLSHIM 1 \"\" \"clshim " CLSHIM_VERSION "\"\n"
        ".SH NAME\nclshim \\- mock, trace and check OpenCL programs\n.SH SYNOPSIS\n.nf\n";
    for (const Verb& verb : verbs()) page += roff(usage_of(verb)) + '\n';
    page += ".fi\n.SH VERBS\n";
    for (const Verb& verb : verbs()) {
        page += fmt::format(".SS {}\n{}.\n", verb.name, roff(verb.summary));
        for (const Option* option : verb.options)
            page += fmt::format(".TP\n\\fB{}\\fR\n\\&{}\n", roff(spelling(*option)),
                                roff(meaning(*option)));
        page += fmt::format(".PP\n.nf\n{}\n.fi\n", roff(verb.examples));
    }
    return page + ".SH ENVIRONMENT\nEach option of mock and trace is also a variable, such as "
                  "CLSHIM_OUTPUT for \\-\\-output.\n"
                  "Commas separate repeated values.\n"
                  ".SH EXIT STATUS\nFor mock and trace, the program's own; 3 if \\-\\-strict fails "
                  "a program that succeeded.\n"
                  "2 for a bad option, value or file.\n"
                  ".SH SEE ALSO\nThe manual in share/doc/clshim.\n";
}

std::string completion_script() {
    std::string names;
    std::string values;
    std::string flags;
    for (const Verb& verb : verbs()) {
        names += fmt::format("{} ", verb.name);
        std::string own = "--help";
        for (const Option* option : verb.options) {
            own += fmt::format(" --{}", option->name);
            if (option->value == Option::Value::flag) continue;
            values += fmt::format("        '{} --{}') how=({}) ;;\n", verb.name, option->name,
                                  value_completion(*option));
        }
        flags += fmt::format("        '{} -'*) how=(-W '{}') ;;\n", verb.name, own);
    }
    return fmt::format(R"(_clshim() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} how=(-f)
    if ((COMP_CWORD == 1)); then
        how=(-W '{}--help --version')
    elif [[ $before == -- ]]; then
        how=(-c -f)
    elif [[ " ${{COMP_WORDS[*]:0:COMP_CWORD}} " != *' -- '* ]]; then
        case "${{COMP_WORDS[1]}} $word" in
{}        esac
        case "${{COMP_WORDS[1]}} $before" in
{}        esac
    fi
    mapfile -t COMPREPLY < <(compgen "${{how[@]}}" -- "$word")
}}
complete -o filenames -F _clshim clshim
)",
                       names, flags, values);
}

std::string settings_table() {
    std::string table = "| Option | Variable | Verb | Meaning |\n|---|---|---|---|\n";
    constexpr std::array<std::string_view, 4> verb_names{"both", "mock", "trace", "both"};
    for (const Option* option : option::all) {
        if (option->verbs == Option::Verbs::internal) continue;
        const std::string flag = option->verbs == Option::Verbs::variable_only
                                     ? ""
                                     : '`' + replace_each(spelling(*option), '|', "\\|") + '`';
        table += fmt::format("| {} | `{}` | {} | {} |\n", flag, Settings::variable_name(*option),
                             verb_names[static_cast<std::size_t>(option->verbs)], meaning(*option));
    }
    return table;
}

} // namespace clshim::cli
