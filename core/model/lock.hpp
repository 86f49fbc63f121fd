#pragma once

#include <pthread.h>

#include <chrono>
#include <functional>
#include <vector>

#include "core/support/thread_state.hpp"

namespace clshim {

// The one lock over the object model, the stub device and the checks' state. A thread may take it
// again while it holds it. Never hold it across a driver call, a compiler run, a large copy or a
// callback. Looking up a handle and reading what never changes in an object need no lock.
class ModelLock {
public:
    ModelLock() {
        if (this_thread.lock != nullptr) return;
        pthread_mutex_lock(&mutex);
        this_thread.lock = this;
    }
    ModelLock(const ModelLock&) = delete;
    ModelLock& operator=(const ModelLock&) = delete;
    ~ModelLock() {
        if (this_thread.lock != this) return;
        this_thread.lock = nullptr;
        pthread_mutex_unlock(&mutex);
        if (deferred_ != nullptr) run_deferred();
    }

    // Runs `action` once this thread has let go of the lock: at once if it does not hold it.
    static void after_unlock(std::function<void()> action);

    // Gives the lock up until wake_all(), or for no reason; false after the time-out.
    static bool wait(std::chrono::milliseconds timeout = std::chrono::hours(1));
    static void wake_all();

    // Makes fork() wait for the lock, so that the child gets a consistent model.
    static void guard_forks();

private:
    using Actions = std::vector<std::function<void()>>;

    void run_deferred() const;

    // Plain pthread objects have no constructor or destructor to run.
    static inline pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    mutable Actions* deferred_ =
        nullptr; // Owned. Most guards have none, and then cost no more than this.
};

} // namespace clshim
