#include "tracer/read/programs.hpp"

#include <fcntl.h>

#include <filesystem>

#include "core/support/error.hpp"

namespace clshim::read {
namespace {

using api::CallId;

class Extractor {
public:
    Extractor(const Run& run, std::string directory)
        : run_(run), directory_(std::move(directory)) {}

    void take(const Item& item) {
        if (item.is_note(format::NoteKind::build_log)) {
            if (const auto note = format::decode_build_log(item.note))
                write_log(item, note->program, note->log);
        }
        if (item.is != Item::Is::call || item.doubtful) return;
        const format::Call& call = item.call;
        if (const auto text = program_text(call))
            append(item, result_name(call), text->extension, text->bytes);
        if (const Name built = built_program(call); built.code != 0) {
            append(item, built, ".options", text_argument(call, "options") + '\n');
            logged_.erase({item.process, built.code});
        }
        // A build in the background leaves no note, but the program may have asked.
        if (call.signature->id == CallId::clGetProgramBuildInfo && call.status == CL_SUCCESS &&
            scalar_argument(call, 2).number == CL_PROGRAM_BUILD_LOG) {
            const Name program = scalar_argument(call, 0).name;
            const std::string log = text_argument(call, "param_value");
            if (!logged_.contains({item.process, program.code}))
                write_log(item, program, std::string_view(log).substr(0, log.find('\0')));
        }
    }
    std::size_t count() const { return programs_.size(); }

private:
    void write_log(const Item& item, Name program, std::string_view log) {
        if (log.empty()) return;
        logged_.emplace(item.process, program.code);
        append(item, program, ".log", log);
    }

    void append(const Item& item, Name program, std::string_view extension,
                std::string_view bytes) {
        const std::string folder = run_.files().size() > 1
                                       ? fmt::format("{}/process-{}", directory_, item.process + 1)
                                       : directory_;
        make_directories(folder);
        const std::string path =
            fmt::format("{}/program-{}{}", folder, program.number(), extension);
        if (!write_all(open_file(path, O_WRONLY | O_CREAT | O_APPEND).get(), bytes))
            throw Error("cannot write {}: {}", path, errno_text());
        programs_.emplace(item.process, program.code);
    }

    const Run& run_;
    std::string directory_;
    std::set<std::pair<std::size_t, Word>> programs_;
    std::set<std::pair<std::size_t, Word>> logged_;
};

} // namespace

std::optional<ProgramText> program_text(const format::Call& call) {
    if (result_name(call).label() != Label::program) return std::nullopt;
    switch (call.signature->behaves_as) {
    case CallId::clCreateProgramWithSource: return {{".cl", text_argument(call, "strings")}};
    case CallId::clCreateProgramWithBinary: return {{".bin", text_argument(call, "binaries")}};
    case CallId::clCreateProgramWithIL: return {{".spv", text_argument(call, "il")}};
    default: return std::nullopt;
    }
}

Name built_program(const format::Call& call) {
    const CallId id = call.signature->id;
    if (id == CallId::clLinkProgram) return result_name(call);
    return id == CallId::clBuildProgram || id == CallId::clCompileProgram
               ? scalar_argument(call, 0).name
               : Name();
}

std::size_t extract_programs(Run& run, const std::string& directory) {
    if (std::filesystem::exists(directory) && !std::filesystem::is_empty(directory))
        throw Error("{} is not empty; name a new directory", directory);
    Extractor extractor(run, directory);
    while (const Item* item = run.next()) extractor.take(*item);
    return extractor.count();
}

} // namespace clshim::read
