// A kernel computes nothing on the stub device. This is where something can take its place.
#pragma once

#include "stubs/storage.hpp"

namespace clshim::stubs {

// A kernel with the arguments that it had when it was enqueued. It keeps them all alive.
struct Launch {
    struct Value {
        Argument argument;
        Ref<Object> object;           // Its memory object, sampler or queue, if any.
        std::shared_ptr<Storage> svm; // The allocation that an SVM pointer points into, if any.

        Mem* mem() const;
        // A memory object's storage, or an SVM allocation from the pointer on; otherwise empty.
        // What was passed by value is in argument.bytes.
        std::span<std::byte> memory() const;
    };

    Ref<Kernel> kernel;
    Ref<Queue> queue;
    Origin enqueued;
    cl_uint work_dim = 1;
    Size3 global_work_offset{};
    Size3 global_work_size{1, 1, 1};
    std::optional<Size3> local_work_size; // Nothing if the program left it to the device.
    std::vector<Value> arguments;
};

// Runs when a launch does, outside the model's lock and on any of the program's threads. It must
// not throw. An error becomes the status of the launch's event.
using LaunchHandler = cl_int (*)(const Launch& launch);

// Null for none, which is the default. Returns the one before.
LaunchHandler set_launch_handler(LaunchHandler handler);

} // namespace clshim::stubs
