// An enqueued command, as the hazard checks see it.
#pragma once

#include <fmt/format.h>

#include "tracer/findings/finding.hpp"
#include "tracer/hazards/area.hpp"
#include "tracer/hazards/stack.hpp"

namespace clshim::hazards {

using findings::Violation;
using frontend::Use;

// What a command does to one memory object.
struct Access {
    Mem* mem;
    Mem* root;
    Area area; // In the root. A kernel may use any part of it; other commands use all.
    Use reads;
    Use writes;
    const frontend::Parameter* parameter; // Of a kernel, if the front end read it.
};

struct Command {
    enum class Kind : std::uint8_t { transfer, kernel, map, unmap, other };

    explicit Command(Origin by) : origin(by) {}
    explicit Command(const Invocation& by) : origin(by.origin()), call(&by) {}

    Origin origin;
    const Invocation* call = nullptr; // Null once the call has returned.
    Queue* queue = nullptr;
    Kernel* kernel = nullptr;
    Kind kind = Kind::other;
    bool blocking = false;
    bool joins = false;            // It waits for all earlier commands of its queue.
    bool fences = false;           // All later commands of its queue wait for it.
    bool cancelled = false;        // It waited for an event that failed.
    bool writes_anywhere = false;  // To host memory that it does not name.
    bool host_may_write = false;   // To what a map gives it.
    bool uses_host_buffer = false; // One of its objects has CL_MEM_USE_HOST_PTR.
    bool uses_released = false;    // The program has no reference to one of its arguments.
    // A copy's source comes first. Most commands have few, and then allocate nothing.
    fmt::basic_memory_buffer<Access, 16> accesses;
    std::optional<Area> host_source;
    std::optional<Area> host_target; // For a map, the bytes that the host is given.
    std::optional<Frame> host_frame; // Of the source or else the target, for --check deep.
    Word mapped_pointer = 0;
    // A digest of what a launch could choose its part of a buffer by: the global offset and the
    // arguments passed by value.
    Word selector = 0;
};

// Whether the function enqueues on the queue in its first parameter.
bool is_command(const api::Signature& signature);
// Before the driver has seen the call, whose queue must be known.
void describe(Command& command, const Invocation& call);
// After a map has succeeded.
void describe_mapped(Command& command, const Invocation& call);
std::span<const cl_event> waits_of(const Invocation& call);

// Whether the device may own this address, so that the host need not be able to read it.
bool is_shared_memory(const Context& context, Word address);
inline constinit std::atomic<bool> unified_memory_used = false;

// `kernel "sum"`, or else the function's name.
std::string actor_text(const Command& command);
// `argument 1 (float* out)`
std::string parameter_text(const Kernel& kernel, const frontend::Parameter& parameter);

// False once the program has used a way to order or write that clshim does not follow.
bool sees_everything();
void lose_sight();

// These wait until the model's lock is free. The first two are for findings that rest on having
// seen everything.
void report_if_sure(const Command& command, Violation violation);
void report_if_sure(Origin origin, Violation violation);
void report_unlocked(const Command& command, Violation violation);

} // namespace clshim::hazards
