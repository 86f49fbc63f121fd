#include "tracer/checks/outcomes.hpp"

#include <cstring>

#include "core/api/enums.hpp"
#include "core/api/lists.hpp"
#include "core/model/registry.hpp"
#include "core/model/vendor.hpp"
#include "core/support/text.hpp"
#include "tracer/checks/family.hpp"
#include "tracer/checks/handles.hpp"

namespace clshim::checks {
namespace {

constexpr Rule query_size_too_small{
    "query-size-too-small", "CL_INVALID_VALUE", "was given too little room for its answer",
    "A query writes all of its answer or none. Text and lists have no fixed size: ask for the size "
    "first, with a NULL param_value."};
constexpr Rule query_type_too_wide{
    "query-type-too-wide", "", "fills only half of the variable that it was given",
    "A 32-bit answer in a size_t or a cl_ulong leaves the other half as it was. That half held 0, "
    "so the value is right, by design or by luck. A call that also asks for param_value_size_ret "
    "is not reported.",
    Severity::note};
constexpr Rule query_answer_garbled{
    "query-answer-garbled", "", "leaves old bytes in the variable that it was given",
    "A 32-bit answer went into a size_t or a cl_ulong whose other half was not 0, so the variable "
    "as a whole has a wrong value.",
    Severity::warning};
constexpr Rule query_wrong_function{
    "query-wrong-function", "CL_INVALID_VALUE", "was asked for a name of another function",
    "All query names are plain integers, so the compiler accepts any of them anywhere. Names that "
    "are only unknown to the device are not reported."};
constexpr Rule build_failed{
    "build-failed", "CL_BUILD_PROGRAM_FAILURE, CL_COMPILE_PROGRAM_FAILURE, CL_LINK_PROGRAM_FAILURE",
    "could not build the program", "The finding shows the start of the build log."};
constexpr Rule build_options{
    "build-options",
    "CL_INVALID_BUILD_OPTIONS, CL_INVALID_COMPILER_OPTIONS, CL_INVALID_LINKER_OPTIONS",
    "was given options that the compiler does not accept",
    "Options that one vendor added are errors for another, and -cl-std must name a version that "
    "the device has."};
constexpr Rule binary_rejected{
    "binary-rejected", "CL_INVALID_BINARY", "was given a binary that the device cannot load",
    "A binary is good for one device and one version of its driver. This is a note because trying "
    "a cached binary before the source is usual.",
    Severity::note};
constexpr Rule profiling_too_early{"profiling-too-early", "CL_PROFILING_INFO_NOT_AVAILABLE",
                                   "was asked about a command that has not completed",
                                   "A command's times exist only once its event is CL_COMPLETE."};
constexpr Rule awaited_command_failed{
    "awaited-command-failed", "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
    "waited for an event that ended in an error",
    "A negative status passes from an event to everything that waits for it. This is a note "
    "because programs cancel commands that way, through a user event.",
    Severity::note};
constexpr Rule out_of_memory{
    "out-of-memory", "CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY",
    "ran out of memory or of another resource",
    "Drivers often allocate an object at its first use, so the call that fails need not be the one "
    "that asked for too much. NVIDIA's also gives CL_OUT_OF_RESOURCES after a kernel has crashed."};
constexpr Rule call_failed{
    "call-failed", "", "failed for a reason that no rule explains",
    "The driver has a restriction of its own, or the call uses an extension that has no rules."};
constexpr Rule driver_accepted{
    "driver-accepted", "", "was accepted by the driver all the same",
    "The call broke a rule and this driver let it through. Others refuse it, crash or give wrong "
    "results.",
    Severity::note};

struct QueryCall {
    explicit QueryCall(const Invocation& call)
        : name(call.args[call.signature.param_name_param]),
          // The room, the answer and its size are always side by side.
          room(call.args[call.signature.counted_param - 1]),
          value(call.args[call.signature.counted_param]),
          size_ret(call.args[call.signature.counted_param + 1]) {}

    Word name;
    Word& room;
    Word& value;
    Word& size_ret;
};

std::string_view answer_type(const api::Query& query) {
    if (query.type.meaning == api::Meaning::handle) return "a handle";
    if (query.type.size == sizeof(cl_uint)) return "a 32-bit type such as cl_uint";
    return "a 64-bit type such as size_t or cl_ulong";
}

// Nothing if the name is unknown.
std::optional<std::size_t> size_of_answer(Invocation& call, const Stage* below) {
    const QueryCall query(call);
    std::size_t size = 0;
    const Word room = std::exchange(query.room, 0);
    const Word value = std::exchange(query.value, 0);
    const Word size_ret = std::exchange(query.size_ret, to_word(&size));
    const cl_int status = std::exchange(call.status, CL_SUCCESS);
    call.next = below;
    call.proceed();
    query.room = room;
    query.value = value;
    query.size_ret = size_ret;
    return std::exchange(call.status, status) == CL_SUCCESS ? std::optional(size) : std::nullopt;
}

// Empty for the names of extensions, whose values vendors have used for other things too.
std::string_view function_for(const api::Query& query) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 16> functions{{
        {"platform", "clGetPlatformInfo"},
        {"device", "clGetDeviceInfo"},
        {"context", "clGetContextInfo"},
        {"queue", "clGetCommandQueueInfo"},
        {"mem", "clGetMemObjectInfo"},
        {"image", "clGetImageInfo"},
        {"pipe", "clGetPipeInfo"},
        {"sampler", "clGetSamplerInfo"},
        {"program", "clGetProgramInfo"},
        {"build", "clGetProgramBuildInfo"},
        {"kernel", "clGetKernelInfo"},
        {"kernel_arg", "clGetKernelArgInfo"},
        {"work_group", "clGetKernelWorkGroupInfo"},
        {"sub_group", "clGetKernelSubGroupInfo"},
        {"event", "clGetEventInfo"},
        {"profiling", "clGetEventProfilingInfo"},
    }};
    constexpr cl_uint first_extension_value = 0x2000;
    for (const auto& [owner, function] : functions) {
        if (owner == query.owner && query.value < first_extension_value) return function;
    }
    return {};
}

void explain_invalid_query(Verdict& v, const Stage* below) {
    const QueryCall asked(v.call);
    const api::Query* query = api::find_query(asked.name);
    const std::string name = api::enum_text(static_cast<std::int64_t>(asked.name));
    const std::string_view function = query != nullptr ? function_for(*query) : "";
    if (!function.empty() && !v.call.signature.name.starts_with(function)) {
        v.refuse(query_wrong_function, "{} belongs to {}", "call {1}", name, function);
        return;
    }
    const auto size = asked.value != 0 ? size_of_answer(v.call, below) : std::nullopt;
    if (!size || *size <= asked.room) return;
    if (query != nullptr && !query->array) {
        v.refuse(query_size_too_small, "{} takes {} bytes, and param_value_size is {}",
                 "use a variable of {3}", name, *size, asked.room, answer_type(*query));
    } else {
        v.refuse(query_size_too_small, "{} takes {} bytes here, and param_value_size is {}",
                 "ask for the size first, with a NULL param_value, and make that much room", name,
                 *size, asked.room);
    }
}

// The start of the first log that says anything.
std::string log_excerpt(const Invocation& call) {
    const Object* object = call.created ? call.created.get() : call.subject;
    if (object == nullptr || object->kind != api::Kind::program || !object->described) return "";
    const auto& program = static_cast<const Program&>(*object);
    constexpr std::size_t most_lines = 20;
    constexpr std::size_t longest_line = 300;
    for (const Build& build : program.builds) {
        if (build_status(program, build) == CL_BUILD_SUCCESS) continue;
        const std::string log = build_log(program, build);
        const auto lines = split(log, "\r\n");
        if (lines.empty()) continue;
        std::string text = fmt::format("; the log for {} says:", build.device->label());
        for (std::size_t i = 0; i < std::min(lines.size(), most_lines); ++i)
            text += "\n  " + printable(lines[i].substr(0, longest_line), true);
        if (lines.size() > most_lines)
            text += fmt::format("\n  ({} more lines)", lines.size() - most_lines);
        return text;
    }
    return "";
}

void explain_build(Verdict& v, const Rule& rule, std::string_view fix) {
    const Invocation& call = v.call;
    const int index = call.signature.index_of("options");
    const char* options = index != api::no_param ? from_word<const char*>(call.args[index]) : "";
    v.refuse({rule, call.status}, "the options are \"{}\"", "{2}{1}",
             printable(options != nullptr ? options : ""), log_excerpt(call), fix);
}

// Looking for a platform, a device or a capability that is not there.
bool is_discovery(const Invocation& call) {
    switch (call.status) {
    case CL_DEVICE_NOT_FOUND:
    case CL_PLATFORM_NOT_FOUND_KHR: return true;
    case CL_OUT_OF_RESOURCES:
    case CL_OUT_OF_HOST_MEMORY:
    case CL_PROFILING_INFO_NOT_AVAILABLE: return false;
    case CL_INVALID_PLATFORM:
    case CL_INVALID_DEVICE_TYPE:
    case CL_DEVICE_NOT_AVAILABLE:
        if (call.signature.id == api::CreateContextFromType::id) return true;
        [[fallthrough]];
    default: return call.signature.name.starts_with("clGet");
    }
}

void explain_failure(Verdict& v) {
    const cl_int status = v.call.status;
    switch (status) {
    case CL_BUILD_PROGRAM_FAILURE:
    case CL_COMPILE_PROGRAM_FAILURE:
    case CL_LINK_PROGRAM_FAILURE:
        return explain_build(v, build_failed, "correct the source or the options");
    case CL_INVALID_BUILD_OPTIONS:
    case CL_INVALID_COMPILER_OPTIONS:
    case CL_INVALID_LINKER_OPTIONS:
        return explain_build(v, build_options,
                             "correct the option, or leave it out for this device");
    case CL_COMPILER_NOT_AVAILABLE:
    case CL_LINKER_NOT_AVAILABLE: return explain_build(v, call_failed, "install the compiler");
    case CL_INVALID_BINARY:
        v.refuse(binary_rejected, "it is damaged, or was made for another device or driver",
                 "build from source, and save the binary again");
        return;
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
        v.refuse(awaited_command_failed, "one of the events has a negative execution status",
                 "ask each for CL_EVENT_COMMAND_EXECUTION_STATUS to find the first that failed");
        return;
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_RESOURCES:
    case CL_OUT_OF_HOST_MEMORY:
        v.refuse({out_of_memory, status}, "the {} could not provide what the call needs",
                 "release objects that are no longer used, or work in smaller pieces",
                 status == CL_OUT_OF_HOST_MEMORY ? "host" : "device");
        return;
    case CL_PROFILING_INFO_NOT_AVAILABLE:
        // Drivers before OpenCL 2.0 do not know this one.
        if (v.call.route != Route::stub && v.call.args[1] == CL_PROFILING_COMMAND_COMPLETE) return;
        v.refuse(profiling_too_early, "the event was not CL_COMPLETE",
                 "call clWaitForEvents or clFinish first");
        return;
    default:
        v.refuse({call_failed, status}, "the driver returned {}",
                 "see clshim explain {0}, and the vendor's documentation",
                 api::status_text(status));
    }
}

constexpr std::array outcome_rules{
    &query_size_too_small,   &query_type_too_wide, &query_answer_garbled, &query_wrong_function,
    &build_failed,           &build_options,       &binary_rejected,      &profiling_too_early,
    &awaited_command_failed, &out_of_memory,       &call_failed,          &driver_accepted};

} // namespace

constexpr Family outcome_family{"Queries, builds and other results", outcome_rules};

void check_answer(Verdict& verdict) {
    const Invocation& call = verdict.call;
    const QueryCall asked(call);
    // Neither a handle nor a wide variable is smaller.
    if (asked.value == 0 || asked.room < sizeof(Word)) return;
    const api::Query* query = api::find_query(asked.name);
    if (query == nullptr) return;
    const std::size_t size = std::min(asked.room, *from_word<const std::size_t*>(asked.size_ret));
    if (query->type.meaning == api::Meaning::handle) {
        for (const Word handle :
             std::span(from_word<const Word*>(asked.value), size / sizeof(Word))) {
            Object* object = find_object(handle);
            if (object != nullptr && !object->handed_back) object->handed_back = true;
        }
    } else if (size == sizeof(cl_uint) && query->type.size == size && !query->array &&
               asked.room == sizeof(Word) && asked.size_ret == to_word(&call.spare_count)) {
        Word whole = 0;
        std::memcpy(&whole, from_word<const void*>(asked.value), sizeof whole);
        verdict.refuse(whole > UINT32_MAX ? query_answer_garbled : query_type_too_wide,
                       "{} takes 4 bytes, and param_value_size is 8: the 8 bytes now read {}",
                       "use a variable of {2}", query->name, whole, answer_type(*query));
    }
}

void explain_outcome(Verdict& verdict, const Stage* below) {
    const Invocation& call = verdict.call;
    if (call.succeeded()) {
        // A function with no status fails by returning NULL, if it can at all.
        if (verdict.printed && !call.enforced() &&
            (call.signature.returns_status() || call.result != 0)) {
            verdict.refuse(driver_accepted, "it did not fail as the specification asks",
                           "correct the call, since other drivers do not accept it");
        }
        return;
    }
    remember_failure(call);
    if (verdict.refused) return;
    if (call.status == CL_INVALID_VALUE && is_query(call.signature))
        return explain_invalid_query(verdict, below);
    if (!is_discovery(call)) explain_failure(verdict);
}

} // namespace clshim::checks
