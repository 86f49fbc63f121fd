#include "icd/testing_api.hpp"

#include <dlfcn.h>

#include <algorithm>

#include "core/model/lock.hpp"
#include "core/model/registry.hpp"
#include "core/profile/built_in.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"
#include "icd/assembly.hpp"
#include "icd/platforms.hpp"
#include "stubs/stand_ins.hpp"
#include "tracer/checks/catalogue.hpp"
#include "tracer/checks/checks.hpp"
#include "tracer/faults/faults.hpp"
#include "tracer/findings/delivery.hpp"
#include "tracer/findings/history.hpp"
#include "tracer/format/print.hpp"
#include "tracer/hazards/hazards.hpp"
#include "tracer/record/recorder.hpp"

namespace clshim::icd::unit_tests {
namespace {

using Profiles = std::vector<const profile::Profile*>;

struct RecordedCall {
    const api::Signature* signature;
    cl_int status;
    std::string text;
    std::vector<std::string> arguments;
};

// It changes under the model's lock.
struct TestState {
    bool running = false;
    std::vector<RecordedCall> calls;
    std::string error;
};

TestState& test_state() {
    static auto* const state = new TestState;
    return *state;
}

void keep_call(const format::Call& call) {
    format::Line line;
    print_text(line, call, {.stable = true});
    RecordedCall recorded{call.signature, call.status, std::string(line.view())};
    for (std::size_t i = 0; i < call.signature->params.size(); ++i) {
        line.clear();
        format::ValuePrinter(line, {.stable = true}).argument(call, i);
        recorded.arguments.emplace_back(line.view());
    }
    const ModelLock lock;
    if (test_state().running) test_state().calls.push_back(std::move(recorded));
}

void visit_call(const RecordedCall& call, void (*visit)(const clshim_call*, void*), void* data) {
    std::vector<std::string> names;
    for (const api::Param& param : call.signature->params) names.emplace_back(param.name);
    const auto pointers = [](const std::vector<std::string>& texts) {
        std::vector<const char*> all;
        std::ranges::transform(texts, std::back_inserter(all), &std::string::c_str);
        return all;
    };
    const auto name_list = pointers(names);
    const auto text_list = pointers(call.arguments);
    const std::string name(call.signature->name);
    const clshim_call view{name.c_str(), call.status,      call.text.c_str(),
                           names.size(), name_list.data(), text_list.data()};
    visit(&view, data);
}

void visit_findings(const std::vector<findings::Entry>& entries,
                    void (*visit)(const clshim_finding*, void*), void* data) {
    for (const findings::Entry& entry : entries) {
        const std::string severity(severity_name(entry.severity));
        const std::string text = entry.text();
        const clshim_finding view{entry.rule.c_str(), severity.c_str(), entry.call.c_str(),
                                  text.c_str(), entry.count};
        if (!entry.suppressed) visit(&view, data);
    }
}

std::vector<findings::Entry> leak_entries() {
    std::vector<findings::Entry> entries;
    for (const findings::Leak& leak : findings::find_leaks()) {
        entries.push_back(findings::Report{leak.created, leak.violation, leak.count}.entry());
        entries.back().place = findings::module_place(leak.created.site);
    }
    std::vector<findings::Place*> places;
    places.reserve(entries.size());
    for (findings::Entry& entry : entries) places.push_back(&entry.place);
    findings::locate(places);
    return entries;
}

// Those that the settings chose, as the program's first platforms have them.
const Profiles& default_profiles() {
    static const auto* const profiles = [] {
        auto* all = new Profiles;
        for (const Platform* platform : own_platforms()) {
            for (const Device* device : platform->devices) all->push_back(device->info->profile());
        }
        return all;
    }();
    return *profiles;
}

// Devices outlive their tests, so profiles are never freed. A file may change between tests.
const std::vector<profile::Profile>& lasting_profiles(const std::string& name) {
    static auto* const loaded = new std::multimap<std::string, std::vector<profile::Profile>>;
    const auto known = loaded->find(name);
    if (known != loaded->end() && profile::find_built_in(name) != nullptr) return known->second;
    return loaded->emplace(name, checks::load_profiles(name))->second;
}

// Otherwise the code under test would quietly run on a real driver.
void refuse_other_loader() {
    Dl_info ours{};
    Dl_info first{};
    dladdr(reinterpret_cast<void*>(&refuse_other_loader), &ours);
    // From this library, RTLD_DEFAULT would look in this library first.
    if (dladdr(dlsym(dlopen(nullptr, RTLD_LAZY), "clGetPlatformIDs"), &first) != 0 &&
        first.dli_fbase != ours.dli_fbase &&
        std::string_view(first.dli_fname).find("libOpenCL") != std::string_view::npos) {
        throw Error("OpenCL calls go to {}; link libclshim.so before it, as the CMake target "
                    "clshim::testing does",
                    printable(first.dli_fname));
    }
}

void start_afresh(bool running) {
    stubs::stand_ins::reset(running);
    faults::clear();
    findings::start_afresh();
    checks::forget_failures();
    hazards::renew_stubbed_note();
    const ModelLock lock;
    test_state().running = running;
    test_state().calls = {};
}

void begin_test() {
    if (!in_use()) throw Error("libclshim.so was loaded before the code that has the tests");
    if (test_state().running) throw Error("another test is still using the mock");
    refuse_other_loader();
    const Profiles& profiles = default_profiles();
    start_afresh(true);
    restart_names();
    replace_platforms(profiles);
}

void use_devices(std::span<const char* const> names) {
    if (names.empty()) throw Error("a test needs at least one device");
    if (const ModelLock lock; !test_state().calls.empty()) {
        throw Error("devices must be chosen before the first OpenCL call, which was {}",
                    test_state().calls[0].signature->name);
    }
    Profiles profiles;
    for (const char* name : names) {
        for (const profile::Profile& each : lasting_profiles(name)) profiles.push_back(&each);
    }
    restart_names();
    replace_platforms(profiles);
}

const char* attempt(const std::function<void()>& action) noexcept {
    try {
        action();
        return nullptr;
    } catch (const std::exception& error) {
        const ModelLock lock;
        return (test_state().error = error.what()).c_str();
    }
}

const char* in_test(const std::function<void()>& action) noexcept {
    return attempt([&] {
        if (!test_state().running) throw Error("no test has begun");
        action();
    });
}

} // namespace

bool in_use() { return &clshim_test_program != nullptr; }

void adjust(Settings& settings) {
    for (const Option* option : {&option::driver, &option::loader, &option::capture})
        settings.set(*option, {});
    if (!settings.has(option::device) && !settings.has(option::results))
        settings.set(option::device, {std::string(profile::default_profile)});
    if (!settings.has(option::log)) settings.set(option::log, {"off"});
    if (settings.value(option::check) == "off") settings.set(option::check, {});
}

void watch_calls(Pipeline& pipeline) {
    pipeline.add_everywhere([](Invocation& call) { record::proceed_and_decode(call, keep_call); });
}

void install_stand_ins() {
    stubs::stand_ins::install();
    // A replay already supplies every kernel's.
    if (!settings().has(option::results)) hazards::set_results_supplied(stubs::stand_ins::has);
}

#pragma GCC visibility push(default)
extern "C" {

const char* clshim_test_begin() { return attempt(begin_test); }

void clshim_test_end() {
    in_test([] { start_afresh(false); });
}

const char* clshim_test_use_devices(const char* const* profiles, size_t count) {
    return in_test([&] { use_devices({profiles, count}); });
}

const char* clshim_test_stand_in(const char* kernel, clshim_stand_in function, void* user_data) {
    return in_test([&] { stubs::stand_ins::set(kernel, function, user_data); });
}

const char* clshim_test_calls(void (*visit)(const clshim_call*, void*), void* user_data) {
    return in_test([&] {
        const auto calls = [] {
            const ModelLock lock;
            return test_state().calls;
        }();
        for (const RecordedCall& call : calls) visit_call(call, visit, user_data);
    });
}

const char* clshim_test_launches(void (*visit)(const clshim_launch*, void*), void* user_data) {
    return in_test([&] {
        stubs::stand_ins::for_each_launch(
            [&](const clshim_launch& launch) { visit(&launch, user_data); });
    });
}

const char* clshim_test_fail(const char* fault) {
    return in_test([&] { faults::add(fault); });
}

const char* clshim_test_findings(void (*visit)(const clshim_finding*, void*), void* user_data) {
    return in_test([&] { visit_findings(findings::so_far(), visit, user_data); });
}

const char* clshim_test_leaks(void (*visit)(const clshim_finding*, void*), void* user_data) {
    return in_test([&] { visit_findings(leak_entries(), visit, user_data); });
}

} // extern "C"
#pragma GCC visibility pop
} // namespace clshim::icd::unit_tests
