#include "cli/command_line.hpp"

#include <algorithm>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "cli/reference.hpp"
#include "core/support/error.hpp"
#include "core/support/output.hpp"
#include "core/support/text.hpp"

namespace clshim::cli {
namespace {

std::string overview(const std::vector<Verb>& all) {
    std::string text = "clshim mocks, traces and checks OpenCL programs.\n\nUsage: clshim VERB "
                       "[options]\n\nVerbs:\n";
    for (const Verb& verb : all) text += fmt::format("  {:<10}{}\n", verb.name, verb.summary);
    return text +
           "\nclshim VERB --help lists a verb's options, and clshim --version gives the version.\n";
}

std::string flag_of(const Option& option) { return fmt::format("--{}", option.name); }

class HelpFormatter final : public CLI::Formatter {
public:
    explicit HelpFormatter(const Verb& verb) : verb_(verb) { column_width(32); }
    std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
        return "\nUsage: " + usage_of(verb_) + '\n';
    }
    std::string make_option_opts(const CLI::Option* option) const override {
        return option->get_expected_min() == 0 ? "" : ' ' + option->get_type_name();
    }

private:
    const Verb& verb_;
};

void declare(CLI::App& app, const Option& option) {
    const std::string names =
        (option.letter != '\0' ? std::string{'-', option.letter, ','} : "") + flag_of(option);
    const std::string help = std::string(option.help) + (option.repeatable ? " (repeatable)" : "");
    if (option.value == Option::Value::flag) {
        app.add_flag(names)->description(help);
    } else {
        app.add_option(names)
            ->description(help)
            ->type_name(std::string(option.placeholder))
            ->take_all();
    }
}

[[noreturn]] void refuse_option(const Verb& verb, const std::string& word) {
    const std::string flag = word.substr(0, word.find('='));
    std::vector<std::string> flags;
    std::ranges::transform(verb.options, std::back_inserter(flags),
                           [](const Option* option) { return flag_of(*option); });
    for (const Verb& other : verbs()) {
        const bool has_it = std::ranges::any_of(
            other.options, [&](const Option* option) { return flag_of(*option) == flag; });
        if (has_it)
            throw Error("{} is an option of clshim {}, not of clshim {}", flag, other.name,
                        verb.name);
    }
    const std::string hint = suggestion(flag, {flags.begin(), flags.end()});
    throw Error("clshim {} has no option {}{}", verb.name, flag,
                hint.empty() ? "; see --help" : hint);
}

// Under another clshim, the variables are the outer one's options and not the user's.
Settings inherited_settings() {
    for (const std::string& message : Settings::unknown_variables()) say_warning(message);
    const Settings given = Settings::from_environment();
    Settings kept;
    for (const Option* option : option::all) {
        const bool outer =
            given.has(option::session) && option->verbs != Option::Verbs::variable_only;
        if (!outer && option->verbs != Option::Verbs::internal)
            kept.set(*option, given.values(*option));
    }
    return kept;
}

bool looks_like_option(const std::string& word) {
    return word.size() > 1 && word[0] == '-' &&
           std::isdigit(static_cast<unsigned char>(word[1])) == 0;
}

int run_verb(const Verb& verb, std::vector<std::string> words) {
    CLI::App app{std::string(verb.summary)};
    app.formatter(std::make_shared<HelpFormatter>(verb))
        ->footer("Examples:\n" + std::string(verb.examples));
    app.allow_extras()->prefix_command(verb.most_operands == runs_program);
    for (const Option* option : verb.options) declare(app, *option);

    const auto dashes = std::ranges::find(words, "--");
    std::vector<std::string> reversed(std::make_reverse_iterator(dashes), words.rend());
    try {
        app.parse(reversed);
    } catch (const CLI::CallForHelp&) {
        print(app.help());
        return 0;
    }

    Command command{verb.most_operands == runs_program ? inherited_settings() : Settings(),
                    app.remaining()};
    for (const std::string& word : command.operands) {
        if (looks_like_option(word)) refuse_option(verb, word);
        if (verb.most_operands == runs_program) break;
    }
    // After a program's name, a "--" is the program's own.
    const bool programs_own = verb.most_operands == runs_program && !command.operands.empty();
    command.operands.insert(command.operands.end(),
                            dashes + (dashes == words.end() || programs_own ? 0 : 1), words.end());
    for (const Option* option : verb.options) {
        auto values = app.get_option(flag_of(*option))->results();
        if (values.size() > 1 && !option->repeatable)
            throw Error("{} is given more than once", flag_of(*option));
        if (!values.empty()) command.settings.set(*option, std::move(values), flag_of(*option));
    }
    if (command.operands.size() < verb.least_operands ||
        command.operands.size() > verb.most_operands) {
        throw Error("{}; usage: {}",
                    command.operands.size() < verb.least_operands ? "an argument is missing"
                                                                  : "too many arguments",
                    usage_of(verb));
    }
    return verb.run(command);
}

} // namespace

std::string usage_of(const Verb& verb) {
    return std::string(trim(fmt::format("clshim {}{} {}", verb.name,
                                        verb.options.empty() ? "" : " [options]", verb.operands)));
}

int run_command_line(std::vector<std::string> words) {
    const std::vector<Verb> all = verbs();
    if (words.size() > 1 && words[0] == "help") words = {words[1], "--help"};
    const std::string first = words.empty() ? "" : words[0];
    // The build installs the first two, and the manual holds the third.
    if (first == "--manual-page") return print(manual_page()), 0;
    if (first == "--completion-script") return print(completion_script()), 0;
    if (first == "--settings-table") return print(settings_table()), 0;
    if (first == "--version") return print("clshim " CLSHIM_VERSION "\n"), 0;
    if (first == "--help" || first == "-h" || first == "help") return print(overview(all)), 0;
    if (words.empty()) return standard_error().write(overview(all)), exit_usage;

    std::vector<std::string_view> names;
    for (const Verb& verb : all) {
        if (verb.name == first) return run_verb(verb, {words.begin() + 1, words.end()});
        names.push_back(verb.name);
    }
    const std::string hint = suggestion(first, names);
    throw Error("'{}' is not a verb of clshim{}", first,
                hint.empty() ? "; use " + list_text(names) : hint);
}

} // namespace clshim::cli
