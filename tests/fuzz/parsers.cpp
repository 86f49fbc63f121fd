#include "tests/fuzz/parsers.hpp"

#include <sys/mman.h>

#include <cstring>

#include "core/frontend/compiler.hpp"
#include "core/frontend/options.hpp"
#include "core/profile/narrow.hpp"
#include "core/results/launch.hpp"
#include "core/results/reader.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "tracer/faults/fault.hpp"
#include "tracer/findings/suppressions.hpp"
#include "tracer/report/report.hpp"
#include "tracer/report/timeline.hpp"

namespace clshim::fuzz {
namespace {

class MemoryFile {
public:
    explicit MemoryFile(std::string_view bytes) : file_(memfd_create("input", MFD_CLOEXEC)) {
        write_all(file_.get(), bytes);
    }
    std::string path() const { return "/proc/self/fd/" + std::to_string(file_.get()); }

private:
    Descriptor file_;
};

// Checksums would stop nearly every input at the door, so they are put right first.
template <class Header, class Mend>
void reseal(std::string& bytes, std::size_t at, Mend mend) {
    Header header;
    if (at + sizeof header > bytes.size()) return;
    std::memcpy(&header, &bytes[at], sizeof header);
    mend(header, std::string_view(bytes).substr(at + sizeof header));
    std::memcpy(&bytes[at], &header, sizeof header);
}

void trace(std::string& input) {
    reseal<format::FileHeader>(input, 0, [](auto& header, std::string_view rest) {
        rest = rest.substr(0, header.description_size);
        header.description_hash = format::hash(rest.data(), rest.size());
    });
    for (std::size_t at = format::chunk_alignment; at < input.size();
         at += format::chunk_alignment) {
        reseal<format::ChunkHeader>(input, at, [](auto& chunk, std::string_view) {
            if (chunk.magic == format::chunk_magic) chunk.used = 0;
        });
    }
    const MemoryFile file(input);
    const read::Sink discard = [](std::string_view) {};
    for (const bool json : {false, true}) {
        read::Run run(file.path());
        read::Listing listing(run, {}, {{.json = json, .stable = json}});
        list(run, listing, discard);
    }
    read::Run exported(file.path());
    report::export_timeline(exported, {}, discard);
    read::Run reported(file.path());
    const report::Report whole = report::analyse(reported);
    discard(as_text(whole) + as_json(whole) + as_html(whole));
}

void capture(std::string& input) {
    using namespace results;
    reseal<FileHeader>(input, 0, [&](auto& header, std::string_view) {
        header.size = input.size();
        header.checksum = header.right_checksum();
    });
    std::vector<Frame> frames;
    for (std::size_t at = sizeof(FileHeader); at + sizeof(Frame) <= input.size();
         at += sizeof(Frame) + frames.back().size) {
        reseal<Frame>(input, at, [&](Frame& frame, std::string_view rest) {
            frame.checksum = frame.right_checksum(rest.substr(0, frame.size));
            frames.push_back(frame);
        });
    }
    const MemoryFile file(input);
    const Reader reader(file.path(), Reader::Check::all);
    for (const Frame& frame : frames) {
        if (frame.kind == Record::launch) reader.get<Launch>(frame.kind, frame.id);
        if (frame.kind == Record::program) reader.get<ProgramText>(frame.kind, frame.id);
        if (frame.kind != Record::content) continue;
        const Content content = reader.content(frame.id);
        for (std::size_t i = 0; i < content.chunks.size(); ++i) reader.unpack(content, i);
    }
}

// A profile file, or clinfo's output in any form. What clshim then writes, it must read back.
void device(std::string& input) {
    static const auto* const driver = new profile::Profile(profile::load("intel-iris-xe").front());
    for (const profile::Profile& each : profile::parse(input, "input")) {
        try {
            profile::parse(file_text(each), "written");
        } catch (const Error& error) {
            throw std::logic_error(error.what());
        }
        narrow(each, *driver);
    }
}

void binary(std::string& input) {
    static const auto* const profiles = new std::vector(profile::load("generic-gpu"));
    const profile::DeviceInfo info(profiles->front());
    reseal<std::array<Word, 3>>(input, 0, [](auto& envelope, std::string_view rest) {
        envelope = {envelope[0], rest.size(), format::hash(rest.data(), rest.size())};
    });
    const auto module = frontend::load_binary(info, input);
    if (!module) throw Error("not a binary");
    frontend::build(info, module, "");
    frontend::link(info, std::array{module, module}, "-create-library");
}

void build_options(std::string& input) {
    using frontend::CompilerVendor;
    std::string error;
    for (const auto vendor : {CompilerVendor::nvidia, CompilerVendor::amd, CompilerVendor::intel,
                              CompilerVendor::other}) {
        parse_build_options(input, frontend::Stage::link, vendor);
        error = parse_build_options(input, frontend::Stage::compile, vendor).error;
    }
    if (!error.empty()) throw Error("{}", error);
}

void fault(std::string& input) { faults::parse_fault(input); }

void suppressions(std::string& input) {
    const MemoryFile file(input);
    Settings settings;
    settings.set(option::suppress, {file.path()});
    findings::Entry entry;
    entry.rule = "object-leaked";
    entry.call = "clCreateBuffer";
    entry.place.file = "/home/src/sort.cpp";
    findings::Suppressions(settings).cover(entry);
}

template <void (*parse)(std::string&)>
bool accepts(std::string input) {
    try {
        parse(input);
        return true;
    } catch (const Error&) {
        return false;
    }
}

} // namespace

const std::map<std::string, Parser>& parsers() {
    static const std::map<std::string, Parser> all{{"trace", accepts<trace>},
                                                   {"capture", accepts<capture>},
                                                   {"device", accepts<device>},
                                                   {"binary", accepts<binary>},
                                                   {"options", accepts<build_options>},
                                                   {"fault", accepts<fault>},
                                                   {"suppressions", accepts<suppressions>}};
    return all;
}

} // namespace clshim::fuzz
