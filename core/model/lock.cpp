#include "core/model/lock.hpp"

#include <ctime>
#include <memory>

namespace clshim {

__thread ThreadState this_thread __attribute__((tls_model("initial-exec")));

namespace {

pthread_cond_t model_changed = PTHREAD_COND_INITIALIZER;

} // namespace

void ModelLock::run_deferred() const {
    const std::unique_ptr<Actions> actions(deferred_);
    for (auto& action : *actions) std::function<void()>(std::move(action))();
}

void ModelLock::after_unlock(std::function<void()> action) {
    if (this_thread.lock == nullptr) return action();
    Actions*& deferred = this_thread.lock->deferred_;
    if (deferred == nullptr) deferred = new Actions;
    deferred->push_back(std::move(action));
}

bool ModelLock::wait(std::chrono::milliseconds timeout) {
    const std::chrono::nanoseconds end =
        std::chrono::steady_clock::now().time_since_epoch() + timeout;
    const timespec deadline{end.count() / std::nano::den, end.count() % std::nano::den};
    return pthread_cond_clockwait(&model_changed, &mutex, CLOCK_MONOTONIC, &deadline) == 0;
}

void ModelLock::wake_all() { pthread_cond_broadcast(&model_changed); }

void ModelLock::guard_forks() {
    static constexpr auto unlock_after_fork = [] {
        if (this_thread.lock == nullptr) pthread_mutex_unlock(&mutex);
    };
    const auto lock_for_fork = [] {
        if (this_thread.lock == nullptr) pthread_mutex_lock(&mutex);
    };
    pthread_atfork(lock_for_fork, unlock_after_fork, [] {
        // The parent's waiters do not exist here, and would block a broadcast for ever.
        model_changed = PTHREAD_COND_INITIALIZER;
        unlock_after_fork();
    });
}

} // namespace clshim
