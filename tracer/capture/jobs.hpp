// Commands of clshim's own that are under way. The program's threads see to them in passing, so
// that a launch is in the capture by the time the program has waited for it.
#pragma once

#include "core/results/launch.hpp"
#include "tracer/capture/parts.hpp"

namespace clshim::capture {

// Host memory that a command fills.
struct Snapshot {
    std::unique_ptr<char[]> data;
    std::size_t size = 0;

    std::string_view bytes() const { return {data.get(), size}; }
};

// False if the time ran out.
bool poll_until(std::chrono::seconds limit, const std::function<bool()>& done);
cl_int event_status(const Platform& platform, cl_event event);

// A chain of commands on one queue, each of which waits for the one before. None of them blocks.
class Job {
public:
    Job(const Platform& platform, HeldQueue queue, std::vector<cl_event> first_wait_list = {})
        : platform_(platform), queue_(std::move(queue)), wait_list_(std::move(first_wait_list)) {}
    Job(const Job&) = delete;
    virtual ~Job() = default;

    // `arguments` come between the queue and the wait list. After a failure it adds nothing.
    template <class Call, class... Args>
    void enqueue(Args... arguments) {
        if (failure_ != CL_SUCCESS) return;
        cl_event event = nullptr;
        failure_ = call_driver<Call>(platform_, queue_.get(), arguments...,
                                     static_cast<cl_uint>(wait_list_.size()),
                                     wait_list_.empty() ? nullptr : wait_list_.data(), &event);
        if (failure_ == CL_SUCCESS) follow({platform_, event});
    }
    // The next command waits for this event.
    void follow(HeldEvent event);
    // Until step_back(), commands keep their place in the program's queue but go to another, where
    // they hold up nothing of the program's.
    void step_aside(const Queue& program_queue);
    void step_back();
    // Of `mem`, which is an image if the operand says so, or else of SVM at `svm`.
    Snapshot read(const results::Operand& operand, cl_mem mem, Word svm, std::size_t size);
    // The same by way of a buffer that the host may read.
    Snapshot read_copy(const results::Operand& operand, cl_context context, cl_mem mem,
                       std::size_t size);

    cl_int failure() const { return failure_; }
    cl_event last_event() const { return events_.empty() ? nullptr : events_.back().get(); }
    std::span<const cl_event> wait_list() const { return wait_list_; }
    cl_command_queue queue() const { return queue_.get(); }
    // The memory that it ties up.
    std::size_t weight() const { return weight_; }

    // The execution status of the last command, once none of the others is under way.
    cl_int status() const;
    // Gives up after a while, since the commands may wait for what this thread does later.
    void wait();
    // Once every command has completed.
    virtual void finish() = 0;

protected:
    void add_weight(std::size_t bytes) { weight_ += bytes; }

    const Platform& platform_;

private:
    HeldQueue queue_;
    HeldQueue other_queue_;
    HeldEvent place_;
    std::vector<cl_event> wait_list_;
    std::vector<HeldEvent> events_;
    std::vector<HeldMem> copies_;
    std::size_t weight_ = 0;
    cl_int failure_ = CL_SUCCESS;
    bool waited_ = false;
};

void submit(std::unique_ptr<Job> job);
// Finishes what has completed, and waits for more if snapshots take up too much memory.
void make_room();
// Waits for every job that can finish.
void drain_jobs();

} // namespace clshim::capture
