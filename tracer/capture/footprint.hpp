// Finds the bytes that a launch wrote to its outputs, so that what they held before need not match.
// Snapshots cannot tell a byte that was skipped from one that got the value it had. So the kernel
// runs once more, on private copies in which every bit of those outputs is inverted.
#pragma once

#include "tracer/capture/jobs.hpp"

namespace clshim::capture {

// A launch, with its memory before and after.
struct Observed {
    results::Launch launch;
    std::vector<Snapshot> before; // By argument.
    std::vector<Snapshot> after;
};

// What running a launch again takes, after the program has released its own objects.
struct Rerun {
    // Nothing if the launch has no such output, or if running it again could be noticed.
    static std::optional<Rerun> prepare(const Kernel& kernel, const Queue& queue,
                                        const results::Launch& launch,
                                        std::span<const results::Binding> bindings);

    const Platform* platform;
    cl_context context;  // The program keeps it,
    cl_device_id device; // and the queue of the job that holds this keeps that.
    HeldProgram program;
    std::vector<HeldSampler> samplers; // By argument.
    std::vector<bool> output_only;
};

void find_footprint(const Digest& launch_id, Observed observed, Rerun rerun);

} // namespace clshim::capture
