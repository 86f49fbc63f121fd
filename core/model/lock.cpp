#include "core/model/lock.hpp"

#include <pthread.h>

#include <ctime>

#include "core/support/thread_state.hpp"

namespace clshim {

__thread ThreadState this_thread __attribute__((tls_model("initial-exec")));

namespace {

// Plain pthread objects have no constructor or destructor to run.
pthread_mutex_t model_mutex = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t model_changed = PTHREAD_COND_INITIALIZER;

void lock_for_fork() {
    if (this_thread.lock == nullptr) pthread_mutex_lock(&model_mutex);
}

void unlock_after_fork() {
    if (this_thread.lock == nullptr) pthread_mutex_unlock(&model_mutex);
}

} // namespace

ModelLock::ModelLock() {
    if (this_thread.lock != nullptr) return;
    pthread_mutex_lock(&model_mutex);
    this_thread.lock = this;
}

ModelLock::~ModelLock() {
    if (this_thread.lock != this) return;
    this_thread.lock = nullptr;
    pthread_mutex_unlock(&model_mutex);
    for (auto& action : deferred_) std::function<void()>(std::move(action))();
}

void ModelLock::after_unlock(std::function<void()> action) {
    if (this_thread.lock == nullptr) return action();
    this_thread.lock->deferred_.push_back(std::move(action));
}

bool ModelLock::wait(std::chrono::milliseconds timeout) {
    const std::chrono::nanoseconds end =
        std::chrono::steady_clock::now().time_since_epoch() + timeout;
    const timespec deadline{end.count() / std::nano::den, end.count() % std::nano::den};
    return pthread_cond_clockwait(&model_changed, &model_mutex, CLOCK_MONOTONIC, &deadline) == 0;
}

void ModelLock::wake_all() { pthread_cond_broadcast(&model_changed); }

void ModelLock::guard_forks() {
    pthread_atfork(lock_for_fork, unlock_after_fork, [] {
        // The parent's waiters do not exist here, and would block a broadcast for ever.
        model_changed = PTHREAD_COND_INITIALIZER;
        unlock_after_fork();
    });
}

} // namespace clshim
