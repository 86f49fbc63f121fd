#include "tracer/timing/command.hpp"

#include "core/model/vendor.hpp"
#include "tracer/record/recorder.hpp"

namespace clshim::timing {

constinit StubDevice stub_device{};

Command::State Command::read(DeviceTimes& times) const {
    if (stub_event) {
        if (stub_device.is_pending(*stub_event)) return State::pending;
        for (std::size_t i = 0; i < times.size(); ++i) {
            const auto time = stub_device.time_of(*stub_event, CL_QUEUED - static_cast<cl_int>(i));
            if (!time) return State::failed;
            times[i] = *time;
        }
        return State::timed;
    }
    // Some drivers give times before they are final, so the status decides.
    const cl_int status = ask_driver_for<cl_int, api::GetEventInfo>(
                              *platform, vendor_event, CL_EVENT_COMMAND_EXECUTION_STATUS)
                              .value_or(CL_INVALID_EVENT);
    if (status != CL_COMPLETE) return status > 0 ? State::pending : State::failed;
    for (cl_uint i = 0; i < times.size(); ++i) {
        const auto time = ask_driver_for<cl_ulong, api::GetEventProfilingInfo>(
            *platform, vendor_event, CL_PROFILING_COMMAND_QUEUED + i);
        if (!time) return State::failed;
        times[i] = *time;
    }
    return State::timed;
}

// No OpenCL version before 2.1 relates the two clocks, and they drift. But a command is queued
// during its enqueue call, and has ended before it is seen to have. The offset moves only as far as
// these bounds force it to, and durations stay exactly the driver's.
void QueueClock::place(Command& command, DeviceTimes times, std::uint64_t seen_ns) {
    auto& [queued, submitted, start, end] = times;
    // For commands that do no work, drivers leave some of the times at zero or out of order.
    if (start == 0) start = std::max({queued, submitted, end});
    end = std::max(end, start);
    if (queued == 0 || queued > start) queued = start;
    submitted = std::clamp(submitted, queued, start);

    format::CommandNote& note = command.note;
    const auto at_most = [this](std::uint64_t limit) {
        if (static_cast<std::int64_t>(offset_ns_ - limit) > 0) offset_ns_ = limit;
    };
    const auto at_least = [this](std::uint64_t limit) {
        if (static_cast<std::int64_t>(offset_ns_ - limit) < 0) offset_ns_ = limit;
    };
    if (!std::exchange(started_, true)) offset_ns_ = note.called_ns - queued;
    const std::uint64_t last_end_ns = last_end_ + offset_ns_;
    at_most(command.returned_ns - queued);
    at_most(seen_ns - end);
    if (last_end_ != 0 && start >= last_end_) at_least(last_end_ns - start);
    at_least(note.called_ns - queued);
    last_end_ = end;

    note.queued_ns = queued + offset_ns_;
    note.submitted_ns = submitted + offset_ns_;
    note.start_ns = start + offset_ns_;
    note.end_ns = end + offset_ns_;
}

void write(const Command& command) {
    format::CommandBytes bytes;
    record::note(format::NoteKind::command, encode(command.note, bytes));
    if (const TextOutput* log = record::readable_log()) {
        format::Line line;
        print_text(line, command.note,
                   command.function.empty()
                       ? api::signature_of(static_cast<api::CallId>(command.note.call_id)).name
                       : command.function);
        log->write((line << '\n').view());
    }
}

} // namespace clshim::timing
