#pragma once

namespace clshim {

class ModelLock;

// All of clshim's per-thread state. The initial-exec model makes it one instruction away, and is
// safe in a library that is opened at run time only as long as this stays small.
struct ThreadState {
    bool inside;         // Calls that arrive now are clshim's, the loader's or the driver's own.
    ModelLock* lock;     // The outermost guard, while this thread holds the model's lock.
    void* recorder;      // Its place in the trace.
    void* checks;        // What the checks remember of it.
    void* due_callbacks; // The stub device's, while it calls one back on this thread.
};

extern __thread ThreadState this_thread __attribute__((tls_model("initial-exec")));

class InsideScope {
public:
    explicit InsideScope(bool inside = true) : before_(this_thread.inside) {
        this_thread.inside = inside;
    }
    InsideScope(const InsideScope&) = delete;
    InsideScope& operator=(const InsideScope&) = delete;
    ~InsideScope() { this_thread.inside = before_; }

private:
    bool before_;
};

} // namespace clshim
