#include "tracer/capture/jobs.hpp"

#include <algorithm>
#include <deque>
#include <mutex>
#include <thread>

#include "core/support/output.hpp"
#include "tracer/capture/gates.hpp"

namespace clshim::capture {
namespace {

constexpr std::size_t snapshot_budget = std::size_t{512} << 20;
constexpr std::size_t most_jobs = 256;
constexpr std::chrono::seconds wait_for_start(2);
constexpr std::chrono::seconds wait_for_end(60);

Size3 region_of(const results::Operand& image) {
    return {image.shape[3], image.shape[4], image.shape[5]};
}

enum class Effort : std::uint8_t {
    look,    // At the oldest job of each queue, so that a long backlog costs nothing.
    relieve, // Also wait while there is too much.
    drain,   // Wait for every job that can finish.
};

class Jobs {
public:
    void add(std::unique_ptr<Job> job) {
        const std::lock_guard lock(mutex_);
        weight_ += job->weight();
        ++count_;
        waiting_[job->queue()].push_back(std::move(job));
    }

    void collect(Effort effort) {
        for (cl_command_queue queue : queues()) collect_from(queue, effort);
    }

    void drain() {
        // The first round may start footprints.
        collect(Effort::drain);
        poll_until(wait_for_start, [this] { return in_hand_ == 0; });
        collect(Effort::drain);
    }

private:
    // A job is in one thread's hands at a time, and no lock is held meanwhile.
    void collect_from(cl_command_queue queue, Effort effort) {
        std::vector<std::unique_ptr<Job>> unfinished;
        while (auto job = take(queue)) {
            // What comes after a launch that is stuck is most likely stuck too.
            if (unfinished.empty() &&
                (effort == Effort::drain || (effort == Effort::relieve && is_full())))
                job->wait();
            if (try_finish(job)) continue;
            unfinished.push_back(std::move(job));
            if (effort != Effort::drain) break;
        }
        put_back(queue, std::move(unfinished));
    }

    // Their number alone is no reason to wait for what a user event may be holding up.
    bool is_full() const {
        return weight_ > snapshot_budget || (count_ > most_jobs && !may_be_gated(newest_gate()));
    }

    bool try_finish(std::unique_ptr<Job>& job) {
        const cl_int status = job->status();
        if (status > CL_COMPLETE) return false;
        if (status == CL_COMPLETE && job->failure() == CL_SUCCESS) job->finish();
        weight_ -= job->weight();
        job.reset();
        --count_;
        --in_hand_;
        return true;
    }

    std::vector<cl_command_queue> queues() {
        const std::lock_guard lock(mutex_);
        std::vector<cl_command_queue> all;
        for (const auto& [queue, jobs] : waiting_) all.push_back(queue);
        return all;
    }

    std::unique_ptr<Job> take(cl_command_queue queue) {
        const std::lock_guard lock(mutex_);
        const auto found = waiting_.find(queue);
        if (found == waiting_.end()) return nullptr;
        auto job = std::move(found->second.front());
        found->second.pop_front();
        if (found->second.empty()) waiting_.erase(found);
        ++in_hand_;
        return job;
    }

    void put_back(cl_command_queue queue, std::vector<std::unique_ptr<Job>> jobs) {
        const std::lock_guard lock(mutex_);
        for (; !jobs.empty(); jobs.pop_back(), --in_hand_)
            waiting_[queue].push_front(std::move(jobs.back()));
    }

    std::mutex mutex_;
    std::map<cl_command_queue, std::deque<std::unique_ptr<Job>>> waiting_;
    std::atomic<std::size_t> weight_ = 0;
    std::atomic<std::size_t> count_ = 0;
    std::atomic<std::size_t> in_hand_ = 0;
};

void collect_afterwards(Invocation& call) {
    call.proceed();
    of_this_process<Jobs>().collect(Effort::look);
}

// Jobs hold the context, whose destructor callbacks the program may expect now.
void drain_with_last_reference(Invocation& call) {
    if (call.handles_known && call.subject->references == 1) drain_jobs();
    call.proceed();
}

} // namespace

void Job::follow(HeldEvent event) {
    wait_list_ = {event.get()};
    events_.push_back(std::move(event));
}

Snapshot Job::read(const results::Operand& operand, cl_mem mem, Word svm, std::size_t size) {
    Snapshot snapshot{std::unique_ptr<char[]>(new (std::nothrow) char[size]), size};
    void* place = snapshot.data.get();
    if (place == nullptr && failure_ == CL_SUCCESS) failure_ = CL_OUT_OF_HOST_MEMORY;
    weight_ += size;
    if (mem == nullptr) {
        enqueue<api::EnqueueSVMMemcpy>(CL_FALSE, place, from_word<const void*>(svm), size);
    } else if (operand.kind == results::Operand::Kind::image) {
        const Size3 origin{};
        const Size3 region = region_of(operand);
        enqueue<api::EnqueueReadImage>(mem, CL_FALSE, origin.data(), region.data(), 0, 0, place);
    } else {
        enqueue<api::EnqueueReadBuffer>(mem, CL_FALSE, 0, size, place);
    }
    return snapshot;
}

Snapshot Job::read_copy(const results::Operand& operand, cl_context context, cl_mem mem,
                        std::size_t size) {
    if (failure_ != CL_SUCCESS) return {};
    cl_mem copy = call_driver<api::CreateBuffer>(platform_, context, CL_MEM_READ_WRITE, size,
                                                 nullptr, &failure_);
    copies_.emplace_back(platform_, copy);
    if (operand.kind == results::Operand::Kind::image) {
        const Size3 origin{};
        const Size3 region = region_of(operand);
        enqueue<api::EnqueueCopyImageToBuffer>(mem, copy, origin.data(), region.data(), 0);
    } else {
        enqueue<api::EnqueueCopyBuffer>(mem, copy, 0, 0, size);
    }
    return read({results::Operand::Kind::buffer}, copy, 0, size);
}

bool poll_until(std::chrono::seconds limit, const std::function<bool()>& done) {
    const auto deadline = std::chrono::steady_clock::now() + limit;
    for (; !done(); std::this_thread::sleep_for(std::chrono::microseconds(100)))
        if (std::chrono::steady_clock::now() > deadline) return false;
    return true;
}

cl_int event_status(const Platform& platform, cl_event event) {
    return ask_driver_for<cl_int, api::GetEventInfo>(platform, event,
                                                     CL_EVENT_COMMAND_EXECUTION_STATUS)
        .value_or(CL_INVALID_EVENT);
}

void Job::step_aside(const Queue& program_queue) {
    cl_context context = real_handle(*program_queue.context);
    HeldQueue aside(platform_,
                    call_driver<api::CreateCommandQueue>(
                        platform_, context, real_handle(*program_queue.device), 0, nullptr));
    // A copy of one byte keeps the place. PoCL's markers wait for all of an out-of-order queue,
    // whatever their wait list.
    cl_mem scratch =
        call_driver<api::CreateBuffer>(platform_, context, CL_MEM_READ_WRITE, 2, nullptr, nullptr);
    copies_.emplace_back(platform_, scratch);
    cl_event place = nullptr;
    if (aside.get() == nullptr || scratch == nullptr ||
        call_driver<api::EnqueueCopyBuffer>(platform_, queue(), scratch, scratch, 0, 1, 1, 0,
                                            nullptr, &place) != CL_SUCCESS)
        return;
    call_driver<api::Flush>(platform_, queue());
    place_ = {platform_, place};
    wait_list_.push_back(place);
    other_queue_ = std::exchange(queue_, std::move(aside));
}

void Job::step_back() {
    if (other_queue_.get() == nullptr) return;
    call_driver<api::Flush>(platform_, queue());
    std::swap(queue_, other_queue_);
}

cl_int Job::status() const {
    const cl_int last = event_status(platform_, last_event());
    if (last >= CL_COMPLETE) return last;
    // A failure can overtake earlier commands, which still use the job's memory.
    const auto under_way = [this](const HeldEvent& event) {
        return event.get() != nullptr && event_status(platform_, event.get()) > CL_COMPLETE;
    };
    return under_way(place_) || std::ranges::any_of(events_, under_way) ? CL_QUEUED : last;
}

void Job::wait() {
    if (std::exchange(waited_, true)) return;
    call_driver<api::Flush>(platform_, queue());
    // Once the first command has started, nothing that the program does can hold up the rest.
    if (poll_until(wait_for_start,
                   [this] { return event_status(platform_, events_[0].get()) <= CL_RUNNING; }))
        poll_until(wait_for_end, [this] { return status() <= CL_COMPLETE; });
}

void submit(std::unique_ptr<Job> job) {
    if (job->last_event() == nullptr) return;
    of_this_process<Jobs>().add(std::move(job));
    // Added this late, it runs before the driver's own exit handlers, while the driver still works.
    [[maybe_unused]] static const int added = std::atexit([] {
        try {
            of_this_process<Jobs>().drain();
        } catch (const std::exception& error) {
            say_error(std::string("the capture lacks the last launches: ") + error.what());
        }
    });
}

void make_room() { of_this_process<Jobs>().collect(Effort::relieve); }

void add_job_stages(Pipeline& pipeline) {
    using namespace api;
    pipeline.add_where(
        [](const Signature& each) {
            return each.id == Finish::id || each.id == WaitForEvents::id ||
                   each.id == GetEventInfo::id || each.blocking_param != no_param;
        },
        collect_afterwards);
    pipeline.add(ReleaseContext::id, drain_with_last_reference);
}

void drain_jobs() { of_this_process<Jobs>().drain(); }

} // namespace clshim::capture
