// Programs behind a profile. The front end has judged each build as the profile's compiler would;
// the driver then builds what it accepted, once for all devices, and the model keeps the outcome.
#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include "core/frontend/compiler.hpp"
#include "core/frontend/dialect.hpp"
#include "core/frontend/encoding.hpp"
#include "core/model/lock.hpp"
#include "core/model/registry.hpp"
#include "core/model/vendor.hpp"
#include "core/pipeline/tracking.hpp"
#include "core/profile/values.hpp"
#include "core/support/output.hpp"
#include "core/support/text.hpp"
#include "icd/behind.hpp"
#include "stubs/device.hpp"
#include "stubs/programs.hpp"

namespace clshim::icd::behind {
namespace {

// PoCL builds another processor's assembly without complaint, and then computes garbage.
std::string assembly_guard(const profile::DeviceInfo& device, const profile::DeviceInfo& real) {
    if (device.profile()->compiler_target.empty() ||
        frontend::compiler_vendor(device) == frontend::compiler_vendor(real))
        return "";
    std::string text;
    for (const char* keyword : {"asm", "__asm", "__asm__"}) {
        text += fmt::format("#undef {0}\n#define {0} _Pragma(\"GCC error \\\"inline assembly is "
                            "for the profile's hardware\\\"\") {0}\n",
                            keyword);
    }
    return text;
}

// The source is the same for every device, so it gets the macros that all of them have.
std::string prelude_for(const Context& context) {
    const profile::DeviceInfo real(driver().profile);
    const auto drivers = frontend::device_macros(real);
    auto wanted = frontend::device_macros(*context.devices[0]->info);
    for (const Ref<Device>& device : context.devices) {
        const auto own = frontend::device_macros(*device->info);
        std::erase_if(wanted, [&](const std::string& name) { return !own.contains(name); });
    }
    std::string text = assembly_guard(*context.devices[0]->info, real);
    for (const std::string& name : drivers) {
        if (!wanted.contains(name)) text += fmt::format("#undef {}\n", name);
    }
    for (const std::string& name : wanted) {
        if (!drivers.contains(name))
            text += fmt::format("#ifndef {0}\n#define {0} 1\n#endif\n", name);
    }
    const cl_version version = context.devices[0]->info->api_version();
    return fmt::format("{}#undef __OPENCL_VERSION__\n#define __OPENCL_VERSION__ {}{}0\n#line 1\n",
                       text, CL_VERSION_MAJOR(version), CL_VERSION_MINOR(version));
}

Word driver_program(const Context& context, const std::string& source, cl_int* status) {
    const char* text = source.c_str();
    return to_word(call_driver<api::CreateProgramWithSource>(
        *context.platform, real_handle(context), 1, &text, nullptr, status));
}

void create_from_source(const api::CreateProgramWithSource& args, Invocation& call) {
    describe_created(call);
    const std::string_view source = without_byte_order_mark(call.created_as<Program>().source);
    call.result =
        driver_program(*args.context, prelude_for(*args.context).append(source), &call.status);
}

// The front end has enforced -Werror; the driver's own warnings are not the profile's.
std::string options_for_driver(const Device& device, const char* given, frontend::Stage stage) {
    const frontend::CompilerVendor vendor = frontend::compiler_vendor(*device.info);
    const auto options =
        frontend::parse_build_options(given != nullptr ? given : "", stage, vendor);
    const profile::DeviceInfo real(driver().profile);
    std::string language = options.language;
    // OpenCL C 2.0 on a device without its features is much like 3.0.
    if (language == "CL2.0" && !frontend::lists_language(real, options)) language = "CL3.0";
    return options.portable + (language.empty() ? "" : "-cl-std=" + language);
}

std::string driver_refusal(const Platform& platform, Word program) {
    const std::string log =
        program == 0
            ? ""
            : ask_driver<api::GetProgramBuildInfo>(platform, from_word<cl_program>(program),
                                                   driver().device, CL_PROGRAM_BUILD_LOG)
                  .value_or("");
    return fmt::format("{}error: the profile's compiler accepts this program, but {}, which has to "
                       "run it, does not. Code for one vendor's hardware, such as inline assembly, "
                       "needs another profile or recorded results.\n",
                       log.c_str(), driver().name());
}

bool is_same_build(const Build& first, const Build& second) {
    return first.module && second.module && first.module->digest == second.module->digest &&
           first.module->type == second.module->type;
}

// Brings the model in step with what the driver did for `chosen`, and so for every other device.
void note_outcome(Invocation& call, Program& program, Word real,
                  const std::vector<Ref<Device>>& chosen) {
    const std::string refusal = call.succeeded() ? "" : driver_refusal(*call.platform, real);
    if (!call.succeeded()) {
        say_note(fmt::format("{} cannot build a program that the profile accepts:\n{}",
                             driver().name(), printable(trim(refusal), true)));
    }
    const ModelLock lock;
    const Build& latest = *program.build_for(chosen[0].get());
    for (Build& build : program.builds) {
        if (std::ranges::count(chosen, build.device) > 0) {
            if (call.succeeded()) continue;
            build.status = CL_BUILD_ERROR;
            build.log += refusal;
            build.module = nullptr;
        } else if (build.status == CL_BUILD_SUCCESS &&
                   !(call.succeeded() &&
                     (is_same_build(build, latest) || kept_build(program, build) != nullptr))) {
            // Otherwise it would silently run the other device's code.
            ModelLock::after_unlock([lost = build.device->label(), name = program.label()] {
                say_warning(fmt::format("{} is no longer built for {}: its devices share one real "
                                        "device, so create a program for each",
                                        name, lost));
            });
            build = {build.device};
        }
    }
}

// Those of the call's devices for which the front end accepted the program.
template <class Call>
std::vector<Ref<Device>> accepted_devices(const Call& args, Program& program) {
    std::vector<Ref<Device>> accepted;
    for (const Build* build :
         program.builds_for(listed_devices(args.device_list, args.num_devices))) {
        if (build->status == CL_BUILD_SUCCESS) accepted.push_back(build->device);
    }
    return accepted;
}

// Has the driver build at once and for its one device.
template <class Call>
void build_in_driver(const Call& args, Invocation& call, Program& program) {
    const auto chosen = accepted_devices(args, program);
    if (chosen.empty()) return;
    for (const Build& build : program.builds) {
        if (std::ranges::count(chosen, build.device) == 0 &&
            !is_same_build(build, *program.build_for(chosen[0].get())))
            keep_build(program, build);
    }
    constexpr bool links = std::is_same_v<Call, api::LinkProgram>;
    const std::string options = options_for_driver(
        *chosen[0], args.options, links ? frontend::Stage::link : frontend::Stage::compile);

    ChangedArguments changed(call);
    changed.set("num_devices", 0);
    changed.set("device_list", 0);
    changed.set("options", to_word(options.c_str()));
    changed.set("pfn_notify", 0);
    changed.set("user_data", 0);
    call.proceed();
    note_outcome(call, program, links ? call.result : program.real, chosen);
}

template <class Call, cl_int failure>
void build_program(const Call& args, Invocation& call) {
    // The devices that accept it get the new build, though another may have refused it.
    const cl_int verdict = std::exchange(call.status, CL_SUCCESS);
    build_in_driver(args, call, *args.program);
    if (verdict != CL_SUCCESS) call.status = verdict;
    if (args.pfn_notify != nullptr && (call.succeeded() || call.status == failure))
        args.pfn_notify(real_handle(*args.program), args.user_data);
}

void link_program(const api::LinkProgram& args, Invocation& call) {
    if (call.succeeded()) build_in_driver(args, call, call.created_as<Program>());
    // The program gets an object, for its log.
    if ((call.succeeded() || call.status == CL_LINK_PROGRAM_FAILURE) && call.result == 0)
        call.result = driver_program(*args.context, "\n", nullptr);
    if (args.pfn_notify != nullptr && call.result != 0)
        args.pfn_notify(from_word<cl_program>(call.result), args.user_data);
}

// A binary is the driver's, after what the front end knows of it: the kernel rules then hold for a
// program from a cache too. The hash keeps damaged and other drivers' binaries from the driver.
struct Binary {
    std::shared_ptr<const frontend::Module> module;
    std::string_view drivers;
};

std::string binary_seal(std::string_view content) {
    return frontend::content_hash(driver().profile.source + frontend::content_hash(content));
}

std::string pack_binary(const Build& build, const std::string& drivers) {
    const std::string known = frontend::save_binary(*build.device->info, *build.module);
    const std::string content =
        profile::bytes_of(std::vector<Word>{known.size()}) + known + drivers;
    return binary_seal(content) + content;
}

Binary unpack_binary(const Device& device, std::string_view bytes) {
    const std::size_t seal_size = binary_seal("").size();
    if (bytes.size() < seal_size + sizeof(Word) ||
        !bytes.starts_with(binary_seal(bytes.substr(seal_size))))
        return {};
    Word size = 0;
    std::memcpy(&size, bytes.data() + seal_size, sizeof size);
    bytes.remove_prefix(seal_size + sizeof size);
    if (size >= bytes.size()) return {};
    return {frontend::load_binary(*device.info, bytes.substr(0, size)), bytes.substr(size)};
}

void create_from_binaries(const api::CreateProgramWithBinary& args, Invocation& call) {
    describe_created(call);
    Binary first;
    for (cl_uint i = 0; i < args.num_devices; ++i) {
        const Device& device = *find<Device>(args.device_list[i]);
        const Binary binary = unpack_binary(
            device, {reinterpret_cast<const char*>(args.binaries[i]), args.lengths[i]});
        if (!first.module) first = binary;
        // The one real device takes one binary.
        const bool fits = binary.module && binary.module->digest == first.module->digest;
        if (args.binary_status != nullptr)
            args.binary_status[i] = fits ? CL_SUCCESS : CL_INVALID_BINARY;
        if (!fits) call.fail(CL_INVALID_BINARY);
        call.created_as<Program>().build_for(&device)->module = binary.module;
    }
    if (!call.succeeded()) return;
    call.result = to_word(program_from_binary(*args.context, first.drivers, &call.status));
}

// One for each device; empty where it has none.
std::vector<std::string> binaries_of(const Program& program) {
    const auto builds = [&] {
        const ModelLock lock;
        return program.builds;
    }();
    std::vector<std::string> binaries;
    for (const Build& build : builds) {
        cl_program kept = kept_build(program, build);
        const std::string drivers =
            build.module
                ? driver_binary(*program.platform, kept != nullptr ? kept : real_handle(program))
                : "";
        binaries.push_back(drivers.empty() ? "" : pack_binary(build, drivers));
    }
    return binaries;
}

void answer_about_program(const api::GetProgramInfo& args, Invocation& call) {
    if (!stubs::asks_for_binaries(args)) return stubs::answer(call);
    stubs::give_binaries(args, call, binaries_of(*args.program));
}

} // namespace

void add_program_stages(Pipeline& pipeline) {
    add<create_from_source, create_from_binaries, answer_about_program, link_program,
        build_program<api::BuildProgram, CL_BUILD_PROGRAM_FAILURE>,
        build_program<api::CompileProgram, CL_COMPILE_PROGRAM_FAILURE>>(pipeline);
}

} // namespace clshim::icd::behind
