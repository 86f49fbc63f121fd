#include "icd/assembly.hpp"

#include <unistd.h>

#include "core/model/lock.hpp"
#include "core/pipeline/tracking.hpp"
#include "core/results/options.hpp"
#include "core/settings/session.hpp"
#include "core/support/error.hpp"
#include "core/support/output.hpp"
#include "icd/behind.hpp"
#include "icd/callbacks.hpp"
#include "icd/entry.hpp"
#include "icd/extensions.hpp"
#include "icd/forward.hpp"
#include "icd/platforms.hpp"
#include "icd/testing_api.hpp"
#include "stubs/device.hpp"
#include "stubs/results/replay.hpp"
#include "stubs/scheduler.hpp"
#include "tracer/capture/capture.hpp"
#include "tracer/capture/rules.hpp"
#include "tracer/checks/checks.hpp"
#include "tracer/faults/faults.hpp"
#include "tracer/findings/call_sites.hpp"
#include "tracer/findings/findings.hpp"
#include "tracer/findings/history.hpp"
#include "tracer/hazards/hazards.hpp"
#include "tracer/record/recorder.hpp"
#include "tracer/timing/timing.hpp"

namespace clshim::icd {

constinit std::atomic<const Pipeline*> assembled_pipeline = nullptr;

namespace {

bool assembled_for_mock = false;

void answer_call(Invocation& call) {
    call.route == Route::stub ? stubs::answer(call) : forward(call);
}

void add_replay(Pipeline& stages, const Settings& chosen) {
    hazards::set_results_supplied([](const Kernel&) { return true; });
    stubs::replay::install(
        stages, chosen.value(option::results), chosen.has(option::session),
        {[](Origin origin, const std::string& kernel, const std::string& difference) {
             capture::report_miss(settings(), origin, kernel, difference);
         },
         [](Origin origin, const std::string& kernel) {
             capture::report_printf(settings(), origin, kernel);
         }});
}

// Returns false if there is no space for the stage's output.
bool install_output(bool (*install)(Pipeline&, const Settings&), Pipeline& stages,
                    const Settings& chosen) {
    try {
        return install(stages, chosen);
    } catch (const NoSpace& error) {
        say_warning(fmt::format("nothing is recorded, and the program goes on: {}", error.what()));
        session::mark_incomplete(chosen);
        return false;
    }
}

// The order here is the order in which a call meets the stages.
void add_stages(Pipeline& stages, const Settings& chosen, bool mocking) {
    assembled_for_mock = mocking;
    results::check_options(chosen);
    const bool capturing = chosen.has(option::capture) && !mocking;
    const bool behind_profiles = mocking && chosen.has(option::driver);
    const bool failing = faults::wanted(chosen) || unit_tests::in_use();
    const bool follows_everything =
        mocking || failing || capturing || chosen.value(option::check) != "off";

    session::leave_word(chosen, session::called);
    if (failing || chosen.value(option::check) != "off")
        findings::follow_call_sites(stages, failing);
    const bool logging = install_output(record::install_log, stages, chosen);
    const bool tracing = install_output(record::install_trace, stages, chosen);
    record::seal_at_exit(stages);
    findings::install(stages, chosen);
    if (unit_tests::in_use()) unit_tests::watch_calls(stages);
    if (failing) faults::install(stages, chosen);
    stages.end_of_program_only_stages();

    if (follows_everything) {
        checks::install(stages, chosen);
        hazards::install(stages, chosen);
    }
    if (behind_profiles) faults::limit_memory_to_profiles(stages);
    add_platform_enumeration(stages);
    track_lifetimes(stages);
    if (follows_everything) {
        track_state(stages);
        track_builds(stages);
    }
    if (capturing && tracing) capture::install(stages, chosen);
    if (mocking && chosen.has(option::results)) add_replay(stages, chosen);
    add_callback_stages(stages);
    if (behind_profiles) behind::add_stages(stages);
    add_extension_stages(stages);
    add_translation(stages);
    timing::install(stages, chosen, {stubs::is_pending, stubs::profiling_time});
    if (mocking) stubs::configure(chosen);
    if (unit_tests::in_use()) unit_tests::install_stand_ins();
    stages.add_everywhere(mocking ? answer_call : forward);

    idle = !logging && !tracing && !follows_everything;
}

// A handler that is added now runs after every library's destructors, which may release objects.
[[gnu::destructor]] void schedule_exit_actions() {
    if (assembled_pipeline == nullptr) return;
    on_exit(
        [](int status, void*) {
            pipeline().run_exit_actions();
            findings::enforce_strict(status);
        },
        nullptr);
}

} // namespace

const Settings& settings() {
    static const Settings* const chosen = [] {
        auto* read = new Settings;
        or_stop([read] { *read = Settings::from_environment(); });
        if (unit_tests::in_use()) unit_tests::adjust(*read);
        // A launcher has already said so.
        if (!read->has(option::session)) {
            for (const std::string& message : Settings::unknown_variables()) say_warning(message);
        }
        return read;
    }();
    return *chosen;
}

const Pipeline& assemble(bool mocking) {
    static const Pipeline* const assembled = [mocking] {
        auto* stages = new Pipeline;
        ModelLock::guard_forks();
        or_stop([=] { add_stages(*stages, settings(), mocking); });
        assembled_pipeline = stages;
        return stages;
    }();
    return *assembled;
}

void assemble_for_mock() {
    assemble(true);
    if (!assembled_for_mock)
        throw Error("the mock was opened after clshim had begun to trace a real driver");
}

void or_stop(const std::function<void()>& step) {
    try {
        step();
    } catch (const std::exception& error) {
        say_error(error.what());
        _exit(exit_usage);
    }
}

} // namespace clshim::icd

// Tells copies of clshim from loaders and drivers.
extern "C" [[gnu::visibility("default")]] const char* clshim_version() { return CLSHIM_VERSION; }
