// Which source each program came from, through compiling, linking and binaries, with no Clang.
#include <algorithm>

#include "core/frontend/includes.hpp"
#include "core/model/registry.hpp"
#include "core/pipeline/builds.hpp"
#include "core/pipeline/tracking.hpp"
#include "core/results/launch.hpp"
#include "tracer/capture/jobs.hpp"

namespace clshim::capture {
namespace {

// It changes under the model's lock.
struct ProgramDigests : Attachment {
    static constexpr Slot slot = results;

    std::map<const Device*, std::string> by_device;
};

void set_digest(Program& program, const Device* device, std::string digest) {
    const ModelLock lock;
    program.attach<ProgramDigests>().by_device[device] = std::move(digest);
}

template <class Call>
std::string_view options_of(const Call& args) {
    return args.options != nullptr ? args.options : "";
}

// Before the driver runs, since its callback may launch kernels.
template <class Call>
void note_source(const Call& args, std::span<const frontend::Header> headers) {
    Program& program = *args.program;
    if (program.kernels > 0) return;
    // A job's kernel would stop the program from being built again.
    if (std::ranges::any_of(program.builds, [&](const Build& build) {
            return build_status(program, build) == CL_BUILD_SUCCESS;
        }))
        drain_jobs();
    if (program.from != Program::From::source) return;
    for (const Build* build :
         program.builds_for(listed_devices(args.device_list, args.num_devices))) {
        std::string digest;
        if (const ModelLock lock; build->module) digest = build->module->digest;
        if (digest.empty())
            digest = frontend::source_digest(program.source, options_of(args), headers);
        store([&](Batch& batch) {
            const Digest id = results::digest_of(digest);
            if (batch.has(Record::program, id)) return;
            const results::ProgramText text{
                results::meaningful_options(options_of(args)),
                batch.add_content(frontend::without_unused_tail(program.source))};
            batch.add(Record::program, id, results::encoded(text));
        });
        set_digest(program, build->device.get(), digest);
    }
}

void note_build(const api::BuildProgram& args, Invocation& call) {
    if (call.handles_known) note_source(args, {});
    call.proceed();
}

void note_compilation(const api::CompileProgram& args, Invocation& call) {
    if (call.handles_known) note_source(args, embedded_headers(args));
    call.proceed();
}

void note_link(const api::LinkProgram& args, Invocation& call) {
    if (!call.handles_known || args.input_programs == nullptr) return call.proceed();
    auto& linked = call.created_as<Program>();
    for (const Build& build : linked.builds) {
        std::vector<std::string> inputs;
        for (cl_program handle : std::span(args.input_programs, args.num_input_programs)) {
            Program* input = find<Program>(handle);
            inputs.push_back(input != nullptr ? program_digest(*input, *build.device) : "");
        }
        if (std::ranges::count(inputs, std::string()) == 0)
            set_digest(linked, build.device.get(), frontend::link_digest(inputs, options_of(args)));
    }
    call.proceed();
}

Digest binary_id(const unsigned char* binary, std::size_t size) {
    return results::digest_of({reinterpret_cast<const char*>(binary), size});
}

template <class T>
std::vector<T> program_list(const Program& program, cl_program_info name) {
    const std::string bytes =
        ask_driver<api::GetProgramInfo>(*program.platform, real_handle(program), name).value_or("");
    const auto* first = reinterpret_cast<const T*>(bytes.data());
    return {first, first + bytes.size() / sizeof(T)};
}

// Any process of the run may load them again.
void note_saved_binaries(const api::GetProgramInfo& args, Invocation& call) {
    if (args.param_name != CL_PROGRAM_BINARIES || args.param_value == nullptr) return;
    const auto sizes = program_list<std::size_t>(*args.program, CL_PROGRAM_BINARY_SIZES);
    const auto devices = program_list<Word>(*args.program, CL_PROGRAM_DEVICES);
    const std::span binaries(
        static_cast<unsigned char**>(args.param_value),
        std::min({sizes.size(), devices.size(), args.param_value_size / sizeof(void*)}));
    for (std::size_t i = 0; i < binaries.size(); ++i) {
        const Object* device = find_by_real(call.route, devices[i]);
        if (device == nullptr || binaries[i] == nullptr) continue;
        const std::string digest =
            program_digest(*args.program, static_cast<const Device&>(*device));
        if (!digest.empty())
            store([&](Batch& batch) {
                batch.add(Record::binary, binary_id(binaries[i], sizes[i]), digest);
            });
    }
}

void note_loaded_binaries(const api::CreateProgramWithBinary& args, Invocation& call) {
    for (cl_uint i = 0; i < args.num_devices; ++i) {
        store([&](Batch& batch) {
            if (auto digest =
                    batch.find(Record::binary, binary_id(args.binaries[i], args.lengths[i])))
                set_digest(call.created_as<Program>(), find<Device>(args.device_list[i]), *digest);
        });
    }
}

// Programs size their work-groups by these answers, which only the vendor's compiler knows.
void note_kernel_answer(const api::GetKernelWorkGroupInfo& args, Invocation& /*call*/) {
    if (args.param_value == nullptr) return;
    const Device& device = results::asked_device(*args.kernel, args.device.get());
    const Digest id = results::answer_id(
        *args.kernel, device, program_digest(*args.kernel->program(), device), args.param_name);
    // An entry point gives every answer a place for its size.
    const std::string_view answer(static_cast<const char*>(args.param_value),
                                  std::min(args.param_value_size, *args.param_value_size_ret));
    store([&](Batch& batch) { batch.add(Record::answer, id, answer); });
}

} // namespace

std::string program_digest(Program& program, const Device& device) {
    const ModelLock lock;
    const Build* build = program.build_used_by(&device);
    return build != nullptr ? program.attach<ProgramDigests>().by_device[build->device.get()] : "";
}

void add_program_stages(Pipeline& pipeline) {
    pipeline.add<note_build, note_compilation, note_link>();
    pipeline.add_after_success<note_saved_binaries, note_loaded_binaries, note_kernel_answer>();
}

} // namespace clshim::capture
