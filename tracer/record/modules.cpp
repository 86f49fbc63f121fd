#include "tracer/record/modules.hpp"

#include <link.h>
#include <pthread.h>

#include <filesystem>

#include "core/model/lock.hpp"
#include "tracer/record/recorder.hpp"

namespace clshim::record {
namespace {

struct Segment {
    Word start;
    Word size;
};

// Entries are only ever added, so readers need no lock.
std::array<Segment, 1024> noted_segments;
std::atomic<std::size_t> noted_count = 0;

struct Search {
    Word site;
    // Code that a just-in-time compiler made is in no file.
    Segment segment{site & ~Word{0xFFFF}, 0x10000};
    Word bias = 0;
    std::optional<std::string> path{};
};

int search_module(dl_phdr_info* module, std::size_t /*size*/, void* data) {
    auto& search = *static_cast<Search*>(data);
    for (const auto& header : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
        const Segment segment{module->dlpi_addr + header.p_vaddr, header.p_memsz};
        if (header.p_type != PT_LOAD || search.site - segment.start >= segment.size) continue;
        search = {search.site, segment, module->dlpi_addr, module->dlpi_name};
        return 1;
    }
    return 0;
}

Segment note_new_segment(Word site) {
    [[maybe_unused]] static const int child_has_its_own_file =
        pthread_atfork(nullptr, nullptr, [] { noted_count = 0; });
    Search search{site};
    dl_iterate_phdr(search_module, &search);
    if (search.path) {
        std::error_code unknown;
        std::string payload;
        for (const Word number : {search.segment.start, search.segment.size, search.bias})
            format::append_number(payload, number);
        format::append_text(payload,
                            std::filesystem::canonical(
                                search.path->empty() ? "/proc/self/exe" : *search.path, unknown)
                                .native());
        note(format::NoteKind::module, payload);
    }
    const ModelLock lock;
    if (noted_count < noted_segments.size()) {
        noted_segments[noted_count] = search.segment;
        ++noted_count;
    }
    return search.segment;
}

} // namespace

void note_module_of(Word site, ThreadWriter& writer) {
    const std::span noted(noted_segments.data(), noted_count);
    const auto found = std::ranges::find_if(
        noted, [site](const Segment& each) { return site - each.start < each.size; });
    const Segment segment = found != noted.end() ? *found : note_new_segment(site);
    writer.module_start = segment.start;
    writer.module_size = segment.size;
}

} // namespace clshim::record
