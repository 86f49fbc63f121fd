#pragma once

#include <chrono>
#include <functional>
#include <vector>

namespace clshim {

// The one lock over the object model, the stub device and the checks' state. A thread may take it
// again while it holds it. Never hold it across a driver call, a compiler run, a large copy or a
// callback. Looking up a handle and reading what never changes in an object need no lock.
class ModelLock {
public:
    ModelLock();
    ModelLock(const ModelLock&) = delete;
    ModelLock& operator=(const ModelLock&) = delete;
    ~ModelLock();

    // Runs `action` once this thread has let go of the lock: at once if it does not hold it.
    static void after_unlock(std::function<void()> action);

    // Gives the lock up until wake_all(), or for no reason; false after the time-out.
    static bool wait(std::chrono::milliseconds timeout = std::chrono::hours(1));
    static void wake_all();

    // Makes fork() wait for the lock, so that the child gets a consistent model.
    static void guard_forks();

private:
    std::vector<std::function<void()>> deferred_;
};

} // namespace clshim
