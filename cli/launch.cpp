#include "cli/launch.hpp"

#include <fcntl.h>
#include <sys/wait.h>

#include <algorithm>
#include <filesystem>

#include "cli/child.hpp"
#include "cli/spool.hpp"
#include "cli/summary.hpp"
#include "core/drivers/vendor_icd.hpp"
#include "core/profile/profile.hpp"
#include "core/results/options.hpp"
#include "core/results/reader.hpp"
#include "core/settings/session.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/layout.hpp"
#include "tracer/checks/catalogue.hpp"
#include "tracer/faults/fault.hpp"
#include "tracer/format/patterns.hpp"
#include "tracer/record/destination.hpp"
#include "tracer/record/run_id.hpp"

namespace clshim::cli {
namespace {

void make_paths_absolute(Settings& settings) {
    for (const Option* option : option::all) {
        auto values = settings.values(*option);
        for (std::string& value : values) {
            const bool is_stream = option == &option::log && (value == "-" || value == "off");
            std::error_code absent;
            const bool is_file =
                option->value == Option::Value::name_or_path &&
                std::filesystem::is_regular_file(value, absent) &&
                (option != &option::driver || value.find('.') != std::string::npos);
            if (is_file || (option->value == Option::Value::path && !is_stream))
                value = absolute_path(value);
        }
        settings.set(*option, values);
    }
}

void check_drivers(const Settings& settings, Option::Verbs verb) {
    if (settings.has(option::driver)) {
        in_child_process([&] {
            return drivers::open_platforms(settings.values(option::driver)), std::string();
        });
    } else if (verb == Option::Verbs::trace && drivers::discover().empty()) {
        throw Error("found no OpenCL driver to trace; to run without one, use clshim mock");
    }
}

// Every process then reads this file, even if a newer run appears meanwhile.
void check_capture(Settings& settings) {
    const results::Reader capture(results::locate_capture(settings.value(option::results)),
                                  results::Reader::Check::all);
    capture.devices();
    settings.set(option::results, {capture.path()});
}

void check_recording(const Settings& settings) {
    const format::CallPatterns checked(settings.values(option::calls));
    if (settings.has(option::output)) {
        record::max_size(settings);
    } else if (settings.has(option::max_size)) {
        throw Error("--max-size limits a binary trace; add -o DIR");
    } else if (settings.has(option::timing) && settings.value(option::log) == "off") {
        throw Error("device times have nowhere to go; add -o DIR or a --log");
    }
}

// Returns the run's directory, if there is one.
std::string open_outputs(Settings& settings) {
    std::string directory;
    if (settings.has(option::output)) {
        settings.set(option::run, {record::run_id(settings)});
        directory = settings.value(option::output) + '/' + settings.value(option::run);
        make_directories(directory);
        if (access(directory.c_str(), W_OK) != 0)
            throw Error("cannot write to {}: {}", directory, errno_text());
    }
    // The launchers of a job's other ranks may be writing already.
    const std::string log = settings.value(option::log);
    if (log != "-" && log != "off")
        open_file(log, O_WRONLY | O_CREAT | (record::job_rank().empty() ? O_TRUNC : 0));
    return directory;
}

int launch(const Command& command, Option::Verbs verb) {
    Settings settings = prepare(command.settings, verb);
    int wait_status = 0;
    int exit_status = 0;
    std::string run_directory;
    try {
        const Session session(settings);
        begin_summary(settings);
        run_directory = open_outputs(settings);
        Spool spool(settings);
        wait_status = run_program(command.operands, environment_for(spool.added_to(settings)));
        spool.finish(wait_status);
        exit_status = sum_up(settings, wait_status);
    } catch (const NotStarted&) {
        // It would hide the run before it.
        rmdir(run_directory.c_str());
        throw;
    }
    repeat_fatal_signal(wait_status);
    return exit_status;
}

} // namespace

std::vector<const Option*> launch_options(Option::Verbs verb) {
    std::vector<const Option*> options;
    std::ranges::copy_if(option::all, std::back_inserter(options), [verb](const Option* option) {
        return option->verbs == verb || option->verbs == Option::Verbs::both;
    });
    return options;
}

Settings prepare(Settings settings, Option::Verbs verb) {
    const bool mock = verb == Option::Verbs::mock;
    // A variable for the other verb must not turn trace into a mock.
    for (const Option* option : option::all) {
        if (option->verbs == (mock ? Option::Verbs::trace : Option::Verbs::mock))
            settings.set(*option, {});
    }
    make_paths_absolute(settings);
    results::check_options(settings);
    if (mock && !settings.has(option::device) && !settings.has(option::results))
        settings.set(option::device, {std::string(profile::default_profile)});
    const bool quiet = (mock && !settings.has(option::timing)) || settings.has(option::output);
    if (!settings.has(option::log)) settings.set(option::log, {quiet ? "off" : "-"});
    check_recording(settings);

    if (access(layout::library().c_str(), R_OK) != 0)
        throw Error("this installation lacks {}", layout::library());
    for (const std::string& device : settings.values(option::device)) {
        if (device != profile::default_profile) checks::load_profiles(device);
    }
    if (settings.has(option::results)) check_capture(settings);
    for (const std::string& fault : settings.values(option::fail)) faults::parse_fault(fault);
    faults::memory_limit(settings);
    check_drivers(settings, verb);
    return settings;
}

Session::Session(Settings& settings)
    : directory_(std::filesystem::temp_directory_path() / "clshim.XXXXXX") {
    if (mkdtemp(directory_.data()) == nullptr)
        throw Error("cannot create {}: {}", directory_, errno_text());
    settings.set(option::session, {directory_ = absolute_path(directory_)});
}

Session::~Session() {
    // It usually holds nothing else, and listing it would be felt in a short test.
    unlink(fmt::format("{}/{}", directory_, session::called).c_str());
    if (rmdir(directory_.c_str()) == 0) return;
    std::error_code ignored;
    std::filesystem::remove_all(directory_, ignored);
}

Verb mock_verb() {
    return {"mock",
            "Run a program on a mock device, with no GPU and no driver",
            "-- PROGRAM [ARGS...]",
            1,
            runs_program,
            launch_options(Option::Verbs::mock),
            "  clshim mock -- ./app\n"
            "  clshim mock --device nvidia-h200 --log - -- python3 app.py",
            [](const Command& command) { return launch(command, Option::Verbs::mock); }};
}

Verb trace_verb() {
    return {"trace",
            "Run a program on its real driver, and record and check its calls",
            "-- PROGRAM [ARGS...]",
            1,
            runs_program,
            launch_options(Option::Verbs::trace),
            "  clshim trace -- ./app\n"
            "  clshim trace --driver nvidia -o traces -- ./app",
            [](const Command& command) { return launch(command, Option::Verbs::trace); }};
}

} // namespace clshim::cli
