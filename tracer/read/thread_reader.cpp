#include "tracer/read/thread_reader.hpp"

namespace clshim::read {
namespace {

bool is_remark(const Item& item) {
    return item.is_note(format::NoteKind::finding) || item.is_note(format::NoteKind::injected);
}

} // namespace

ThreadReader::ThreadReader(TraceFile& file, std::size_t process, std::uint32_t tid,
                           std::uint64_t offset_ns)
    : file_(file), chunks_(file.threads().at(tid)), item_{.file = &file,
                                                          .process = process,
                                                          .tid = tid,
                                                          .offset_ns = offset_ns} {}

std::uint64_t ThreadReader::since_start(std::uint64_t time_ns) const {
    return std::max<std::int64_t>(static_cast<std::int64_t>(time_ns + item_.offset_ns), 0);
}

bool ThreadReader::enter_next_chunk(Position& position) {
    if (position.next_chunk == chunks_.size()) return false;
    const std::size_t index = position.next_chunk++;
    if (!loaded_ || loaded_index_ != index) loaded_ = file_.load(chunks_[loaded_index_ = index]);
    // Each chunk begins at the time at which the one before ended.
    if (position.records && position.time_ns != chunks_[index].base_ns) {
        position.passed_gap = true;
        if (file_.has_blank_stretch() && file_.dropped_until_ns() == 0)
            file_.add_problem("calls before the chunk there are missing", chunks_[index].offset);
    }
    if (&position == &position_) {
        bytes_read_ += loaded_->bytes.size();
        if (gives_back_) file_.give_back(chunks_[index], *loaded_);
    }
    position.records = loaded_;
    position.in = format::Cursor(loaded_->bytes);
    position.time_ns = chunks_[index].base_ns;
    position.site = 0;
    return true;
}

void ThreadReader::refresh() {
    loaded_ = nullptr;
    if (!position_.records || position_.records->are != Records::Are::unsealed) return;
    const std::size_t done = position_.records->bytes.size() - position_.in.left();
    position_.records = file_.load(chunks_[position_.next_chunk - 1]);
    position_.in = format::Cursor(position_.records->bytes);
    position_.in.bytes(std::min(done, position_.in.left()));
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

// In a growing file it stops before a record that is not whole yet, and before the start of a call
// that has not ended.
ThreadReader::Record ThreadReader::read_record(Position& position, Item& item) {
    for (;;) {
        while (position.in.peek() == format::end_tag) {
            if (!enter_next_chunk(position)) return Record::none;
        }
        const auto before = std::tuple(position.in, position.time_ns, position.site);
        const Records::Are are = position.records->are;
        const Record record = read_record_in_chunk(position, item);
        const bool whole = record != Record::none && position.in.intact();
        item.doubtful = are == Records::Are::damaged;
        if (whole && item.doubtful && record != Record::call) continue;
        if (whole && (record != Record::call || item.call.returned || &position != &position_ ||
                      find_detached_exit()))
            return record;
        if (whole || (file_.growing() && are == Records::Are::unsealed)) {
            std::tie(position.in, position.time_ns, position.site) = before;
            return Record::none;
        }
        if (!file_.ends_early()) {
            file_.add_problem("the rest of the chunk there is missing",
                              chunks_[position.next_chunk - 1].offset);
        }
        position.in = {};
        position.passed_gap = true;
    }
}

void ThreadReader::take_exit(const format::Call& exit) {
    format::Call& call = item_.call;
    for (std::size_t i = 0; i < call.signature->params.size(); ++i) {
        if (call.signature->params[i].output) call.values[i] = exit.values[i];
    }
    call.values.back() = exit.values.back();
    call.outputs_end = exit.outputs_end;
    call.duration_ns = exit.duration_ns;
    call.status = exit.status;
    call.returned = true;
}

// Callbacks, notes or the end of a chunk came between the call's start and its end. Returns false
// if the end may yet be written.
bool ThreadReader::find_detached_exit() {
    const format::Call& call = item_.call;
    if (item_.doubtful) return true;
    Position ahead = position_;
    ahead.passed_gap = false;
    Item later;
    int depth = 0;
    for (Record record{}; (record = read_record(ahead, later)) != Record::none;) {
        if (ahead.passed_gap || later.doubtful) return item_.doubtful = true;
        if (depth == 0 && is_remark(later) && record == Record::note) {
            item_.remarks.push_back({later.note_kind, std::string(later.note)});
            remarks_until_ns_ = std::max(remarks_until_ns_, later.time_ns);
        }
        if (record == Record::call && !later.call.returned) ++depth;
        if (record != Record::detached_exit) continue;
        if (later.call.start_ns > call.start_ns) {
            --depth;
            continue;
        }
        // Otherwise an outer call has ended, so this one was left by a jump or an exception.
        if (later.call.start_ns == call.start_ns && later.call.signature == call.signature)
            take_exit(later.call);
        return true;
    }
    item_.doubtful = ahead.passed_gap || file_.ends_early();
    return !file_.growing();
}

bool ThreadReader::advance() {
    item_.remarks.clear();
    Record record = Record::detached_exit;
    while (record == Record::detached_exit) record = read_record(position_, item_);
    if (record == Record::none) {
        if (!file_.growing()) {
            position_ = {.next_chunk = chunks_.size()};
            loaded_ = nullptr;
        }
        return false;
    }
    item_.in_call = record == Record::note && item_.time_ns <= remarks_until_ns_;
    // A wrong time must not hold back the thread's later calls.
    if (item_.doubtful && position_.next_chunk < chunks_.size())
        item_.time_ns = std::min(item_.time_ns, chunks_[position_.next_chunk].base_ns);
    item_.call.start_ns = item_.time_ns = since_start(item_.time_ns);
    return true;
}

} // namespace clshim::read
