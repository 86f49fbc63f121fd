// clshim sweep: fails each call site in turn.
#include <sched.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstring>
#include <sstream>

#include "cli/launch.hpp"
#include "cli/sweep_verdicts.hpp"
#include "core/api/enums.hpp"
#include "core/support/error.hpp"
#include "core/support/output.hpp"
#include "core/support/text.hpp"
#include "tracer/faults/codes.hpp"
#include "tracer/findings/suppressions.hpp"

namespace clshim::cli {
namespace {

constexpr Option jobs_option{
    "jobs", option::both, option::text, "N", "How many runs at once; by default one for each core",
    false,  'j'};
constexpr Option timeout_option{"timeout", option::both, option::text, "SECONDS",
                                "When a run has hung; by default 5 s and ten times the first run"};
// Those that shape the program's world, and so belong in the command that repeats a run.
constexpr std::array repeated_options{&option::device, &option::driver, &option::results,
                                      &option::schedule, &option::suppress};

struct SweptSite {
    const api::Signature* function;
    findings::Place place;
    std::string fault;
};

double positive_setting(const Settings& settings, const Option& option, double otherwise) {
    if (!settings.has(option)) return otherwise;
    const std::string text = settings.value(option);
    char* end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    if (*end == '\0' && number > 0 && number < 1e9) return number;
    throw Error("--{} is '{}', but must be a positive number", option.name, text);
}

// The specification lets queries, retains and releases run out of memory too, but no driver does.
bool is_worth_failing(const api::Signature& function) {
    return faults::usual_code(function) && !function.name.starts_with("clRe") &&
           !(function.name.starts_with("clGet") && function.name.find("Info") != std::string::npos);
}

std::vector<SweptSite> sites_of(const Trial& baseline) {
    std::vector<SweptSite> sites;
    for (const std::string& visit : std::set(baseline.visits.begin(), baseline.visits.end())) {
        std::istringstream fields(visit);
        std::string name;
        findings::Place place;
        std::getline((fields >> name >> place.offset).ignore(), place.module, '\0');
        const api::Signature* function = api::find_signature(name);
        if (function == nullptr || !is_worth_failing(*function)) continue;
        // Code that is compiled at run time has another address in each run.
        const std::string fault = place.module.empty() ? name : name + '@' + place.position();
        if (!place.module.empty() || std::ranges::count(sites, fault, &SweptSite::fault) == 0)
            sites.push_back({function, place, fault});
    }
    std::vector<findings::Place*> places(sites.size());
    std::ranges::transform(sites, places.begin(), [](SweptSite& site) { return &site.place; });
    findings::locate(places);
    std::ranges::sort(sites, {}, [](const SweptSite& site) {
        return std::tie(site.place.module, site.place.file, site.place.line, site.place.offset);
    });
    return sites;
}

std::string shell_word(const std::string& word) {
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) || std::strchr("@+=:,./_-", c);
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
    // Bash's $'...' reads the escapes that make control characters printable.
    const bool escapes = printable(word) != word;
    std::string quoted;
    for (const char c : word) {
        if (escapes && (c == '\\' || c == '\'')) quoted += '\\';
        quoted += !escapes && c == '\'' ? std::string("'\\''") : std::string(1, c);
    }
    return (escapes ? "$'" : "'") + printable(quoted) + '\'';
}

std::string repeating_command(const Command& command, Option::Verbs verb,
                              const std::string& fault) {
    std::string text = verb == option::mock ? "clshim mock" : "clshim trace";
    for (const Option* option : repeated_options) {
        for (const std::string& value : command.settings.values(*option))
            text += fmt::format(" --{} {}", option->name, shell_word(value));
    }
    text += " --fail " + shell_word(fault) + " --";
    for (const std::string& word : command.operands) text += ' ' + shell_word(word);
    return text;
}

Trial run_baseline(const TrialPlan& plan) {
    std::vector<Trial> runs(1);
    run_trials(plan, runs);
    const Trial& run = runs[0];
    if (run.timed_out) throw Error("the program ran out of time with no fault injected");
    if (WIFSIGNALED(run.wait_status) || run.visits.empty()) {
        standard_error().write(printable(run.errors, true));
        throw Error("{}", run.visits.empty() ? "no OpenCL call was seen"
                                             : "the program crashed with no fault injected");
    }
    if (run.wait_status != 0) {
        say_warning(fmt::format("the program exits with {} even with no fault, so a handled one is "
                                "harder to tell; if it needs real results, add --driver",
                                WEXITSTATUS(run.wait_status)));
    }
    return run;
}

int sweep(const Command& command) {
    const Settings& given = command.settings;
    const auto verb =
        given.has(option::driver) && !given.has(option::device) ? option::trace : option::mock;
    cpu_set_t cores{};
    sched_getaffinity(0, sizeof cores, &cores);
    const double jobs = std::max(1.0, positive_setting(given, jobs_option, CPU_COUNT(&cores)));
    Settings settings;
    for (const Option* option : repeated_options) settings.set(*option, given.values(*option));
    settings.set(option::log, {"off"});
    TrialPlan plan{prepare(settings, verb), command.operands, static_cast<std::size_t>(jobs),
                   std::chrono::duration<double>(positive_setting(given, timeout_option, 1e9))};
    const findings::Suppressions valid(plan.settings);

    const Trial baseline = run_baseline(plan);
    if (!given.has(timeout_option)) plan.timeout = std::chrono::seconds(5) + 10 * baseline.duration;
    const std::vector<SweptSite> sites = sites_of(baseline);
    std::vector<Trial> trials(sites.size());
    for (std::size_t i = 0; i < sites.size(); ++i) trials[i].fault = sites[i].fault;
    run_trials(plan, trials);

    const std::vector<Reaction> reactions = judge_trials(baseline, trials);
    std::array<std::size_t, reaction_names.size()> totals{};
    for (std::size_t i = 0; i < sites.size(); ++i) {
        const auto& [kind, evidence] = reactions[i];
        ++totals[kind];
        print(fmt::format("{:9} {} at {}\n", reaction_names[kind], sites[i].function->name,
                          printable(sites[i].place.text())));
        if (kind != Reaction::handled) print(fmt::format("{:9} {}\n", "", printable(evidence)));
        print(fmt::format("{:9} $ {}\n", "", repeating_command(command, verb, sites[i].fault)));
    }
    std::string summary = fmt::format("{} call sites", sites.size());
    for (std::size_t kind = 0; kind < totals.size(); ++kind) {
        if (totals[kind] > 0) summary += fmt::format(", {} {}", totals[kind], reaction_names[kind]);
    }
    print(summary + '\n');
    const bool clean = totals[Reaction::handled] + totals[Reaction::unreached] == sites.size();
    return given.has(option::strict) && !clean ? exit_strict : 0;
}

} // namespace

Verb sweep_verb() {
    std::vector<const Option*> options{&jobs_option, &timeout_option, &option::strict};
    options.insert(options.end(), repeated_options.begin(), repeated_options.end());
    return {"sweep",
            "Fail each call site in turn, and report how the program copes",
            "-- PROGRAM [ARGS...]",
            1,
            runs_program,
            options,
            "  clshim sweep -- ./app\n"
            "  clshim sweep --driver pocl --timeout 30 --strict -- ./app",
            sweep};
}

} // namespace clshim::cli
