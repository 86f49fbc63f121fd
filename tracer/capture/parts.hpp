// What the parts of the capturing side share.
#pragma once

#include <unistd.h>

#include "core/model/lock.hpp"
#include "core/model/vendor.hpp"
#include "core/pipeline/pipeline.hpp"
#include "core/results/writer.hpp"
#include "core/settings/settings.hpp"

namespace clshim::capture {

using Batch = results::Writer::Batch;
using results::Digest;
using results::Record;

// Adds records to the run's capture. A failure is said once, and ends the capture.
void store(const std::function<void(Batch&)>& add);

const Settings& capture_settings();

void add_device_stages(Pipeline& pipeline);
void add_zeroing_stages(Pipeline& pipeline);
void add_program_stages(Pipeline& pipeline);
void add_gate_stages(Pipeline& pipeline);
void add_turn_stages(Pipeline& pipeline);
void add_order_stages(Pipeline& pipeline);
void add_launch_stages(Pipeline& pipeline);
void add_job_stages(Pipeline& pipeline);

// The digest that the front end gives the same source on the mock. Empty if that source is unknown.
std::string program_digest(Program& program, const Device& device);

// A child of fork() gets its own, as its parent's may be locked or half changed.
template <class T, class... Args>
T& of_this_process(const Args&... args) {
    static constinit T* state = nullptr;
    static constinit pid_t owner = 0;
    const pid_t self = getpid();
    const ModelLock lock;
    if (std::exchange(owner, self) != self) state = new T(args...);
    return *state;
}

// A reference of clshim's own to one of a vendor's objects.
template <class Release, class Handle>
class Held {
public:
    Held() = default;
    Held(const Platform& platform, Handle handle) : platform_(&platform), handle_(handle) {}
    Held(Held&& other) noexcept
        : platform_(other.platform_), handle_(std::exchange(other.handle_, nullptr)) {}
    Held& operator=(Held other) noexcept {
        std::swap(platform_, other.platform_);
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Held() {
        if (handle_ != nullptr) call_driver<Release>(*platform_, handle_);
    }

    template <class Retain>
    static Held retained(const Platform& platform, Handle handle) {
        const bool good = call_driver<Retain>(platform, handle) == CL_SUCCESS;
        return {platform, good ? handle : nullptr};
    }
    Handle get() const { return handle_; }

private:
    const Platform* platform_ = nullptr;
    Handle handle_ = nullptr;
};

using HeldEvent = Held<api::ReleaseEvent, cl_event>;
using HeldKernel = Held<api::ReleaseKernel, cl_kernel>;
using HeldMem = Held<api::ReleaseMemObject, cl_mem>;
using HeldProgram = Held<api::ReleaseProgram, cl_program>;
using HeldQueue = Held<api::ReleaseCommandQueue, cl_command_queue>;
using HeldSampler = Held<api::ReleaseSampler, cl_sampler>;

} // namespace clshim::capture
