#include "core/frontend/compiler.hpp"

#include <algorithm>

#include "core/frontend/cache.hpp"
#include "core/frontend/dialect.hpp"
#include "core/frontend/encoding.hpp"
#include "core/frontend/includes.hpp"
#include "core/frontend/limits.hpp"
#include "core/frontend/linker.hpp"
#include "core/frontend/sub_groups.hpp"
#include "core/frontend/toolchain.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace clshim::frontend {
namespace {

// What tells clBuildProgram, clCompileProgram and clLinkProgram apart.
struct Step {
    Stage stage;
    cl_int invalid_options;
    cl_int failure;
};
constexpr Step build_step{Stage::compile, CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE};
constexpr Step compile_step{Stage::compile, CL_INVALID_COMPILER_OPTIONS,
                            CL_COMPILE_PROGRAM_FAILURE};
constexpr Step link_step{Stage::link, CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE};

Outcome refusal(cl_int status, std::string_view reason) {
    return {status, fmt::format("error: {}\n", reason)};
}

// Calls `work` with the parsed options, and turns what goes wrong into the step's error code.
template <class Work>
Outcome run_step(const Step& step, const profile::DeviceInfo& device, std::string_view text,
                 const Work& work) {
    try {
        const BuildOptions options = parse_build_options(text, step.stage, compiler_vendor(device));
        return options.error.empty() ? work(options) : refusal(step.invalid_options, options.error);
    } catch (const std::bad_alloc&) {
        return {CL_OUT_OF_HOST_MEMORY};
    } catch (const std::exception& error) {
        return refusal(step.failure, error.what());
    }
}

Outcome conclude(const Step& step, Module module, std::string log, std::string errors) {
    if (module.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE) errors += undefined_symbol_errors(module);
    if (!errors.empty()) return {step.failure, log + errors};
    return {CL_SUCCESS, std::move(log), std::make_shared<const Module>(std::move(module))};
}

std::string cache_key(const Job& job, const Includes& includes) {
    std::string text = toolchain_identity(job.clang) + content_hash(encode(job));
    for (const auto& [path, hash] : includes.hashes) text += path + '\0' + hash;
    return content_hash(text);
}

bool is_repeatable(const Reply& reply) {
    // A file that could not be read may be one that the key knows nothing of.
    return reply.verdict == Reply::Verdict::accepted ||
           (reply.verdict == Reply::Verdict::rejected &&
            reply.log.find("fatal error: ") == std::string::npos);
}

CacheEntry answer_job(const Job& job, const Includes& includes,
                      std::span<const std::string> directories) {
    const std::string key = cache_key(job, includes);
    if (auto cached = find_cached(key)) return std::move(*cached);
    CacheEntry entry{key, run_job(job)};
    entry.files = unscanned_files(includes, entry.reply.included, directories);
    // The second scan notices a header that was edited while Clang ran.
    if (is_repeatable(entry.reply) && !includes.probes &&
        includes == scan_includes(job.source, directories, job.headers)) {
        store_cached(entry);
    }
    return entry;
}

CacheEntry answer_with_any_clang(Job& job, const Includes& includes,
                                 std::span<const std::string> directories) {
    CacheEntry entry;
    std::string reasons;
    for_each_clang([&](const std::string& clang) {
        job.clang = clang;
        entry = answer_job(job, includes, directories);
        if (entry.reply.verdict != Reply::Verdict::unavailable) return true;
        reasons += entry.reply.log;
        return false;
    });
    if (entry.reply.verdict == Reply::Verdict::unavailable) {
        entry.reply.log =
            fmt::format("{}{}\n", reasons.empty() ? "error: no clang was found on PATH\n" : reasons,
                        clang_advice);
    }
    return entry;
}

std::string digest_of(const Includes& includes, const BuildOptions& options,
                      std::string_view unscanned = {}) {
    return content_hash(fmt::format("{}{}{}", includes.text_digest, options.meaning, unscanned));
}

// The hashes of the included files that a macro named.
std::string unscanned_hashes(const CacheEntry& entry, std::span<const Header> headers) {
    std::string hashes;
    for (const std::string& path : entry.reply.included) {
        const auto file = entry.files.find(path);
        if (file == entry.files.end()) continue;
        const auto header = std::ranges::find(headers, path, embedded_path);
        hashes += header != headers.end() ? content_hash(header->text) : file->second;
    }
    return hashes;
}

Outcome translate_source(const Step& step, const profile::DeviceInfo& device,
                         std::string_view source, const BuildOptions& options,
                         std::span<const Header> headers) {
    source = without_byte_order_mark(source);
    const std::vector<std::string> directories = search_path(options, !headers.empty());
    const Includes includes = scan_includes(source, directories, headers);
    if (!includes.error.empty()) return refusal(step.failure, includes.error);

    Job job = job_for(device, options);
    for (const std::string& directory : directories) job.arguments.push_back("-I" + directory);
    job.source = source;
    job.headers.assign(headers.begin(), headers.end());
    job.whole_program = &step == &build_step;

    CacheEntry entry = answer_with_any_clang(job, includes, directories);
    Reply& reply = entry.reply;
    if (reply.verdict == Reply::Verdict::unavailable) return {CL_COMPILER_NOT_AVAILABLE, reply.log};
    if (reply.verdict == Reply::Verdict::crashed) {
        reply.log +=
            fmt::format("note: a build may use {} GiB of memory and {} minutes of processor time\n",
                        limit::memory_gib, limit::processor_minutes);
    }
    if (reply.verdict != Reply::Verdict::accepted) return {step.failure, reply.log};

    Module& module = reply.module;
    module.type = job.whole_program ? CL_PROGRAM_BINARY_TYPE_EXECUTABLE
                                    : CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
    module.digest = digest_of(includes, options, unscanned_hashes(entry, headers));
    module.argument_info = options.argument_info;
    const bool uniform = needs_uniform_groups(device, options);
    for (KernelInfo& kernel : module.kernels) kernel.uniform_groups = uniform;
    std::string errors = sub_group_errors(module, device);
    return conclude(step, std::move(module), std::move(reply.log), std::move(errors));
}

std::string binary_owner(const profile::DeviceInfo& device) {
    return fmt::format("{}, {} bits", device.text(CL_DEVICE_NAME),
                       device.number(CL_DEVICE_ADDRESS_BITS));
}

} // namespace

Outcome build(const profile::DeviceInfo& device, std::string_view source,
              std::string_view options) {
    return run_step(build_step, device, options, [&](const BuildOptions& parsed) {
        return translate_source(build_step, device, source, parsed, {});
    });
}

Outcome compile(const profile::DeviceInfo& device, std::string_view source,
                std::string_view options, std::span<const Header> headers) {
    return run_step(compile_step, device, options, [&](const BuildOptions& parsed) {
        return translate_source(compile_step, device, source, parsed, headers);
    });
}

Outcome link(const profile::DeviceInfo& device,
             std::span<const std::shared_ptr<const Module>> inputs, std::string_view options) {
    return run_step(link_step, device, options, [&](const BuildOptions& parsed) {
        std::vector<std::string> digests;
        for (const auto& input : inputs) {
            if (!input || input->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE) {
                return refusal(CL_INVALID_OPERATION,
                               "only compiled objects and libraries can be linked");
            }
            digests.push_back(input->digest);
        }
        Module module;
        module.type = parsed.create_library ? CL_PROGRAM_BINARY_TYPE_LIBRARY
                                            : CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
        module.digest = link_digest(digests, options);
        std::string errors = merge_modules(inputs, module);
        return conclude(link_step, std::move(module), "", std::move(errors));
    });
}

Outcome build(const profile::DeviceInfo& device, const std::shared_ptr<const Module>& binary,
              std::string_view options) {
    return run_step(build_step, device, options, [&](const BuildOptions&) {
        if (!binary) return refusal(CL_INVALID_BINARY, "the program has no binary for this device");
        Module module = *binary;
        module.type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
        return conclude(build_step, std::move(module), "", "");
    });
}

std::string source_digest(std::string_view source, std::string_view options,
                          std::span<const Header> headers) {
    const BuildOptions parsed = parse_build_options(options, Stage::compile, CompilerVendor::other);
    return digest_of(scan_includes(source, search_path(parsed, !headers.empty()), headers), parsed);
}

std::string link_digest(std::span<const std::string> inputs, std::string_view options) {
    std::string text = parse_build_options(options, Stage::link, CompilerVendor::other).meaning;
    for (const std::string& input : inputs) text += input;
    return content_hash(text);
}

std::string save_binary(const profile::DeviceInfo& device, const Module& module) {
    return encode(ProgramBinary{binary_owner(device), module});
}

std::shared_ptr<const Module> load_binary(const profile::DeviceInfo& device,
                                          std::string_view bytes) {
    if (bytes.size() > limit::binary_mib << 20) return nullptr;
    auto binary = decode<ProgramBinary>(bytes);
    if (!binary || binary->device != binary_owner(device)) return nullptr;
    return std::make_shared<const Module>(std::move(binary->module));
}

} // namespace clshim::frontend
