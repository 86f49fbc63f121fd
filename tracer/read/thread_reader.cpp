#include "tracer/read/thread_reader.hpp"

namespace clshim::read {

ThreadReader::ThreadReader(TraceFile& file, std::uint32_t tid)
    : file_(file), position_{file.threads().at(tid)} {
    item_.file = &file;
    item_.tid = tid;
}

bool ThreadReader::enter_next_chunk(Position& position) {
    if (position.chunk != nullptr) TraceFile::done_with(*position.chunk);
    if (position.chunks_ahead.empty()) return false;
    position.chunk = position.chunks_ahead.data();
    position.chunks_ahead = position.chunks_ahead.subspan(1);
    const format::ChunkHeader& header = *position.chunk->header;
    const auto* start = reinterpret_cast<const format::Byte*>(&header + 1);
    const format::Byte* end = position.chunk->end;
    // A sealed chunk that the file holds only a part of cannot be checked.
    if (const std::uint32_t used = header.used; used != 0 && used <= end - start) {
        end = start + used;
        if (chunk_hash(header, used) != header.hash)
            file_.add_problem("calls in the chunk there may be wrong or missing", &header);
    }
    position.in = {start, end};
    position.time_ns = header.base_ns;
    position.site = 0;
    return true;
}

ThreadReader::Record ThreadReader::read_record_in_chunk(Position& position, Item& item) const {
    format::Cursor& in = position.in;
    const format::Byte tag = in.byte();
    item.time_ns = position.time_ns += in.number();
    if (tag == format::note_tag) {
        item.is = Item::Is::note;
        item.note_kind = static_cast<format::NoteKind>(in.number());
        item.note = in.text();
        return Record::note;
    }

    const bool detached = tag == format::detached_exit_tag;
    if (!detached && tag < format::first_call_tag) return Record::none;
    format::Call& call = item.call;
    call.signature = file_.schema().find(
        detached || tag == format::long_call_tag ? in.number() : tag - format::first_call_tag);
    if (call.signature == nullptr) return Record::none;
    item.is = Item::Is::call;
    if (detached) {
        call.duration_ns = in.number();
        call.start_ns = position.time_ns - call.duration_ns;
        call.status = static_cast<cl_int>(format::unzigzag(in.number()));
        read_outputs(in, call);
        return Record::detached_exit;
    }

    call.start_ns = position.time_ns;
    call.returned = false;
    call.duration_ns = 0;
    call.status = CL_SUCCESS;
    read_inputs(in, call);
    call.site = position.site += format::unzigzag(in.number());
    if (in.peek() == format::success_tag || in.peek() == format::failure_tag) {
        const bool failed = in.byte() == format::failure_tag;
        position.time_ns += call.duration_ns = in.number();
        if (failed) call.status = static_cast<cl_int>(format::unzigzag(in.number()));
        read_outputs(in, call);
    }
    return Record::call;
}

ThreadReader::Record ThreadReader::read_record(Position& position, Item& item) {
    for (;;) {
        while (position.in.peek() == format::end_tag) {
            if (!enter_next_chunk(position)) return Record::none;
        }
        const format::Byte* start = position.in.position();
        const Record record = read_record_in_chunk(position, item);
        if (record != Record::none && position.in.intact()) return record;
        file_.add_problem("the rest of the chunk there is missing", start);
        position.in = {};
    }
}

// Callbacks, notes or the end of a chunk came between the call's start and its end.
void ThreadReader::find_detached_exit() {
    format::Call& call = item_.call;
    Position ahead = position_;
    Item later;
    for (Record record{}; (record = read_record(ahead, later)) != Record::none;) {
        const format::Call& exit = later.call;
        if (record != Record::detached_exit || exit.start_ns > call.start_ns) continue;
        // An outer call has ended, so this one was left by a jump or an exception.
        if (exit.start_ns < call.start_ns || exit.signature != call.signature) return;
        for (std::size_t i = 0; i < call.signature->params.size(); ++i) {
            if (call.signature->params[i].output) call.values[i] = exit.values[i];
        }
        call.values.back() = exit.values.back();
        call.outputs_end = exit.outputs_end;
        call.duration_ns = exit.duration_ns;
        call.status = exit.status;
        call.returned = true;
        return;
    }
}

bool ThreadReader::advance() {
    Record record = Record::detached_exit;
    while (record == Record::detached_exit) record = read_record(position_, item_);
    if (record == Record::call && !item_.call.returned) find_detached_exit();
    return record != Record::none;
}

} // namespace clshim::read
