#include "tracer/record/recorder.hpp"

#include "core/settings/session.hpp"
#include "generated/signatures.hpp"
#include "tracer/format/patterns.hpp"
#include "tracer/record/facts.hpp"
#include "tracer/record/modules.hpp"
#include "tracer/record/thread_writer.hpp"

namespace clshim::record {
namespace {

template <const api::Signature* fixed>
[[gnu::always_inline]] inline void record_entry(ThreadWriter& writer, const Invocation& call) {
    const Word id = index_of(call.signature.id);
    const Word site = to_word(call.site);
    if (site - writer.module_start >= writer.module_size) note_module_of(site, writer);
    const bool short_id = id + format::first_call_tag < format::long_call_tag;
    Byte* at = writer.begin();
    if (!short_id) at = format::put_number(at, id);
    at = put_inputs<fixed>(writer, at, call);
    at = writer.put_site(at, site);
    writer.commit(
        static_cast<Byte>(short_id ? id + format::first_call_tag : Word{format::long_call_tag}),
        at);
}

void record_detached_exit(ThreadWriter& writer, Byte* at, const Invocation& call,
                          std::uint64_t duration) {
    for (const Word field :
         {Word{index_of(call.signature.id)}, duration, format::zigzag(to_word(call.status))})
        at = format::put_number(at, field);
    writer.commit(format::detached_exit_tag, put_outputs(writer, at, call));
}

template <const api::Signature* fixed>
[[gnu::always_inline]] inline void record_exit(ThreadWriter& writer, const Invocation& call,
                                               std::uint64_t start) {
    Byte* at = writer.begin();
    const std::uint64_t duration = writer.time() - start;
    if (writer.follows(start)) {
        if (!call.succeeded()) at = format::put_number(at, format::zigzag(to_word(call.status)));
        at = put_outputs<fixed>(writer, at, call);
        // Large outputs may have moved the record to another chunk, away from its entry.
        if (writer.follows(start))
            return writer.commit(call.succeeded() ? format::success_tag : format::failure_tag, at);
        at = writer.begin_again(at);
    }
    record_detached_exit(writer, at, call, duration);
}

template <const api::Signature* fixed>
void record_call(Invocation& call) {
    if (!writing.load(std::memory_order_relaxed)) return call.proceed();
    ThreadWriter& writer = ThreadWriter::current();
    record_entry<fixed>(writer, call);
    const std::uint64_t start = writer.time();
    call.proceed();
    record_exit<fixed>(writer, call, start);
}

// Calls that programs make millions of times get an encoder of their own.
template <const api::Signature*... hot>
void add_recording(Pipeline& pipeline, const format::CallPatterns& patterns) {
    pipeline.add_where(
        [&](const api::Signature& each) {
            return ((each.id != hot->id) && ...) && patterns.choose(each.name);
        },
        record_call<nullptr>);
    (pipeline.add_where(
         [&](const api::Signature& each) {
             return each.id == hot->id && patterns.choose(each.name);
         },
         record_call<hot>),
     ...);
}

} // namespace

bool install_trace(Pipeline& pipeline, const Settings& settings) {
    const Storage storage = storage_for(settings);
    if (storage.directory.empty()) return false;
    const format::CallPatterns patterns(settings.values(option::calls));
    start_writing(storage, [&settings] { session::mark_incomplete(settings); });
    using namespace api::described;
    add_recording<&clSetKernelArg, &clGetMemObjectInfo, &clEnqueueNDRangeKernel,
                  &clEnqueueReadBuffer, &clEnqueueWriteBuffer, &clGetEventInfo, &clReleaseEvent,
                  &clRetainMemObject, &clReleaseMemObject, &clFinish>(pipeline, patterns);
    if (settings.has(option::output) || settings.has(option::timing)) note_facts(pipeline);
    if (settings.has(option::calls))
        note(format::NoteKind::limited, settings.variable_value(option::calls));
    return true;
}

void note(format::NoteKind kind, std::string_view payload) {
    if (!writing || keep_note(kind, payload)) return;
    ThreadWriter& writer = ThreadWriter::current();
    Byte* at = writer.room(writer.begin(), payload.size());
    at = format::put_number(format::put_number(at, static_cast<Word>(kind)), payload.size());
    writer.commit(format::note_tag, std::ranges::copy(payload, at).out);
}

void seal_at_exit(Pipeline& pipeline) { pipeline.at_exit(ThreadWriter::finish_current); }

bool is_tracing() { return writing; }

std::uint32_t thread_id() { return writing ? ThreadWriter::current().tid() : 0; }

} // namespace clshim::record
