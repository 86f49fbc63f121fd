#include "tracer/record/modules.hpp"

#include <pthread.h>

#include "core/model/lock.hpp"
#include "core/support/loaded_segment.hpp"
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

Segment note_new_segment(Word site) {
    [[maybe_unused]] static const int child_has_its_own_file =
        pthread_atfork(nullptr, nullptr, [] { noted_count = 0; });
    const auto loaded = segment_holding(site);
    // Code that a just-in-time compiler made is in no file.
    const Segment segment =
        loaded ? Segment{loaded->start, loaded->size} : Segment{site & ~Word{0xFFFF}, 0x10000};
    if (loaded) {
        std::string payload;
        for (const Word number : {loaded->start, loaded->size, loaded->bias})
            format::append_number(payload, number);
        format::append_text(payload, loaded->path());
        note(format::NoteKind::module, payload);
    }
    const ModelLock lock;
    if (noted_count < noted_segments.size()) {
        noted_segments[noted_count] = segment;
        ++noted_count;
    }
    return segment;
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
