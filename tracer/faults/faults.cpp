#include "tracer/faults/faults.hpp"

#include <fcntl.h>

#include <algorithm>

#include "core/api/enums.hpp"
#include "core/model/lock.hpp"
#include "core/pipeline/answer.hpp"
#include "core/settings/session.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/output.hpp"
#include "tracer/faults/effects.hpp"
#include "tracer/faults/fault.hpp"
#include "tracer/findings/place.hpp"

namespace clshim::faults {
namespace {

using Target = Fault::Target;

struct Armed {
    Fault fault;
    std::size_t seen = 0;
};

// Under the model's lock.
struct Injector {
    Settings settings;
    std::vector<Armed> armed;
    std::map<Word, cl_int> lost_devices; // By handle.
    std::map<std::pair<const void*, api::CallId>, int> visits;
    bool by_site = false;
    bool surveying = false;
};

Injector& injector() {
    static auto* const one = new Injector;
    return *one;
}

const Queue* queue_of_command(const Invocation& call) {
    const bool is_command = call.signature.name.starts_with("clEnqueue") && call.handles_known &&
                            call.subject != nullptr && call.subject->kind == api::Kind::queue;
    return is_command ? static_cast<const Queue*>(call.subject) : nullptr;
}

bool aims_at(const Fault& fault, const Invocation& call, std::string_view site) {
    if (!fault.site.empty() && fault.site != site) return false;
    if (fault.target == Target::call)
        return fault.function->behaves_as == call.signature.behaves_as;
    if (queue_of_command(call) == nullptr) return false;
    const int event = call.signature.event_param;
    return fault.target == Target::device || (event != api::no_param && call.args[event] != 0);
}

// Every fault counts the call, and the first that is due takes it.
std::optional<Armed> due_fault(const Invocation& call) {
    const std::string site = injector().by_site ? findings::module_place(call.site).position() : "";
    const ModelLock lock;
    std::optional<Armed> due;
    for (Armed& each : injector().armed) {
        if (!aims_at(each.fault, call, site)) continue;
        const std::size_t wanted = each.fault.occurrence;
        if ((++each.seen == wanted || (each.fault.onwards && each.seen > wanted)) && !due)
            due = each;
    }
    return due;
}

// A second visit is noted too, since it tells a retry from carrying on.
void survey_site(const Invocation& call) {
    if (const ModelLock lock; injector().visits[{call.site, call.signature.id}]++ >= 2) return;
    const findings::Place place = findings::module_place(call.site);
    const std::string path =
        fmt::format("{}/{}", injector().settings.value(option::session), surveyed_sites);
    write_all(open_file(path, O_WRONLY | O_CREAT | O_APPEND).get(),
              fmt::format("{} {} {}{}", call.signature.name, place.offset, place.module, '\0'));
}

cl_int loss_of(const Device* device) {
    const ModelLock lock;
    const auto found = injector().lost_devices.find(device != nullptr ? device->handle : 0);
    return found != injector().lost_devices.end() ? found->second : CL_SUCCESS;
}

// Queries, retains and releases still work, so that the program can clean up.
cl_int loss_met_by(const Invocation& call) {
    if (const ModelLock lock; injector().lost_devices.empty()) return CL_SUCCESS;
    const Object* subject = call.subject;
    if (subject == nullptr || !call.handles_known) return CL_SUCCESS;
    const std::string_view name = call.signature.name;
    if (name == "clCreateContext" && subject->kind == api::Kind::device)
        return loss_of(static_cast<const Device*>(subject)) != 0 ? CL_DEVICE_NOT_AVAILABLE : 0;
    const bool needs_device = name.starts_with("clEnqueue") || name.starts_with("clCreate") ||
                              name == "clFinish" || name == "clFlush" || name == "clBuildProgram" ||
                              name == "clWaitForEvents" || name == "clSVMAlloc";
    if (!needs_device || subject->context == nullptr) return CL_SUCCESS;
    if (subject->kind == api::Kind::queue)
        return loss_of(static_cast<const Queue*>(subject)->device.get());
    for (const Ref<Device>& device : subject->context->devices) {
        if (const cl_int code = loss_of(device.get())) return code;
    }
    return CL_SUCCESS;
}

void announce(const Fault& fault, const Invocation& call) {
    session::leave_word(injector().settings, injected_word);
    say_note(fmt::format("injected {} into {}, for --fail {}", api::status_text(fault.code),
                         call.signature.name, fault.text));
}

void inject_faults(Invocation& call) {
    if (injector().surveying) survey_site(call);
    if (const cl_int code = loss_met_by(call)) return fail_call(call, code, "a lost device");
    const auto due = due_fault(call);
    if (!due) return call.proceed();
    const Fault& fault = due->fault;
    if (due->seen == fault.occurrence) announce(fault, call);
    if (fault.target == Target::device) {
        const ModelLock lock;
        injector().lost_devices[queue_of_command(call)->device->handle] = fault.code;
    }
    (fault.target == Target::command ? fail_command : fail_call)(call, fault.code,
                                                                 "--fail " + fault.text);
}

// A lost device refuses every unmap, so a mapping that stays is not the program's mistake.
void forget_lost_mappings(const api::ReleaseMemObject& args, Invocation& call) {
    if (call.handles_known &&
        std::ranges::any_of(args.memobj->context->devices, [](const Ref<Device>& each) {
            return loss_of(each.get()) != CL_SUCCESS;
        })) {
        const ModelLock lock;
        args.memobj->mappings = {};
    }
    call.proceed();
}

void show_lost_device(const api::GetDeviceInfo& args, Invocation& /*call*/) {
    if (args.param_name == CL_DEVICE_AVAILABLE && args.param_value != nullptr &&
        loss_of(args.device.get()) != CL_SUCCESS)
        *static_cast<cl_bool*>(args.param_value) = CL_FALSE;
}

} // namespace

bool wanted(const Settings& settings) {
    return settings.has(option::fail) || settings.has(option::memory_limit);
}

void install(Pipeline& pipeline, const Settings& settings) {
    injector().settings = settings;
    for (const std::string& fault : settings.values(option::fail)) add(fault);
    pipeline.add_everywhere(inject_faults);
    pipeline.add<forget_lost_mappings>();
    pipeline.add_after_success<show_lost_device>();
    add_aftermath(pipeline);
    if (const auto limit = memory_limit(settings)) limit_memory(pipeline, *limit);
}

void add(std::string_view fault) {
    Fault parsed = parse_fault(fault);
    const ModelLock lock;
    if (!parsed.site.empty()) injector().by_site = true;
    if (parsed.target != Target::survey) return injector().armed.push_back({std::move(parsed)});
    injector().surveying = injector().settings.has(option::session);
}

void clear() {
    const ModelLock lock;
    injector().armed.clear();
    injector().lost_devices.clear();
}

} // namespace clshim::faults
