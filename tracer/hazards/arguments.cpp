#include "tracer/hazards/arguments.hpp"

#include <fmt/core.h>

#include "core/model/registry.hpp"
#include "tracer/hazards/rules.hpp"

namespace clshim::hazards {
namespace {

void report_released(const Command& launch, std::size_t index, const Object* object, bool exists) {
    const Kernel& kernel = *launch.kernel;
    const Argument& argument = kernel.arguments[index];
    const std::string name = argument.name.text();
    report_unlocked(
        launch,
        {&rule::kernel_uses_released,
         exists || !launch.call->enforced() ? CL_SUCCESS : CL_INVALID_KERNEL_ARGS,
         fmt::format("launches a kernel with {}, which has been released", name),
         fmt::format("It is {} of {}, and kernels do not retain their arguments{}",
                     kernel.info != nullptr ? parameter_text(kernel, kernel.info->parameters[index])
                                            : fmt::format("argument {}", index),
                     actor_text(launch),
                     exists ? "; only another object or a command still keeps it alive" : ""),
         fmt::format("release {} after the launch is enqueued, or set the argument again", name),
         {{name + " was released", object != nullptr ? object->released : Origin{}},
          {"the argument was set", argument.set}}});
}

[[gnu::cold, gnu::noinline]] void report_wrong_way(const Command& launch, const Access& access,
                                                   bool writes) {
    const char* flag = writes ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY";
    const char* verb = writes ? "writes" : "reads";
    const std::string name = access.mem->label();
    report_unlocked(
        launch,
        {writes ? &rule::kernel_writes_read_only : &rule::kernel_reads_write_only,
         CL_SUCCESS,
         fmt::format("launches a kernel that {} {}, which is {}", verb, name, flag),
         fmt::format("{} {} through {}. The flag says what kernels may do, not the host",
                     actor_text(launch), verb, parameter_text(*launch.kernel, *access.parameter)),
         fmt::format("create {} with CL_MEM_READ_WRITE, or check the order of the arguments", name),
         {{name + " was created", access.mem->created}}});
}

} // namespace

[[gnu::noinline]] bool check_released_arguments(const Command& launch) {
    bool all_exist = true;
    const auto& arguments = launch.kernel->arguments;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        if (arguments[i].name.code == 0) continue;
        const Object* object = arguments[i].object();
        if ((object != nullptr && object->references != 0) || unseen_calls_possible) continue;
        const bool exists = object != nullptr && !object->destroyed;
        report_released(launch, i, object, exists);
        all_exist = all_exist && exists;
    }
    return all_exist;
}

void check_argument_flags(const Command& launch) {
    for (const Access& access : launch.accesses) {
        if (access.writes == Use::yes && (access.mem->flags & CL_MEM_READ_ONLY) != 0)
            report_wrong_way(launch, access, true);
        if (access.reads == Use::yes && (access.mem->flags & CL_MEM_WRITE_ONLY) != 0)
            report_wrong_way(launch, access, false);
    }
}

} // namespace clshim::hazards
