// A command whose times have not been read yet.
#pragma once

#include "tracer/format/notes.hpp"
#include "tracer/timing/timing.hpp"

namespace clshim::timing {

extern StubDevice stub_device;

// On the device's clock: queued, submitted, started and ended.
using DeviceTimes = std::array<cl_ulong, 4>;

struct Command {
    format::CommandNote note; // All but the device's times.
    std::uint64_t returned_ns = 0;
    std::string function; // Of a kernel, if there is a readable log.

    // One of these two is held.
    Ref<Event> stub_event;
    cl_event vendor_event = nullptr;
    const Platform* platform = nullptr;
    bool shared = false; // The program has the vendor's event too.

    enum class State : std::uint8_t { pending, timed, failed };
    // It never waits, and never flushes.
    State read(DeviceTimes& times) const;
};

// Puts one queue's commands on the host's clock.
class QueueClock {
public:
    // `seen_ns` is a moment after the command ended.
    void place(Command& command, DeviceTimes times, std::uint64_t seen_ns);

private:
    bool started_ = false;
    std::uint64_t offset_ns_ = 0;
    cl_ulong last_end_ = 0;
};

// To the trace and to the readable log.
void write(const Command& command);

} // namespace clshim::timing
