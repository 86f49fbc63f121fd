#include "stubs/stand_ins.hpp"

#include <algorithm>

#include "core/model/lock.hpp"
#include "core/support/thread_state.hpp"
#include "stubs/launch.hpp"

namespace clshim::stubs::stand_ins {
namespace {

using Takes = frontend::Parameter::Takes;

clshim_argument_kind kind_of(Takes takes) {
    switch (takes) {
    case Takes::value: return CLSHIM_VALUE;
    case Takes::buffer: return CLSHIM_BUFFER;
    case Takes::image: return CLSHIM_IMAGE;
    case Takes::local: return CLSHIM_LOCAL;
    default: return CLSHIM_OTHER;
    }
}

bool is_writable(const frontend::Parameter& parameter) {
    return (parameter.type_qualifier & CL_KERNEL_ARG_TYPE_CONST) == 0 &&
           parameter.access_qualifier != CL_KERNEL_ARG_ACCESS_READ_ONLY;
}

// Without its bytes.
clshim_argument describe_argument(const frontend::Parameter& parameter,
                                  const Launch::Value& value) {
    clshim_argument argument{parameter.name.c_str(), parameter.type_name.c_str(),
                             kind_of(parameter.takes), is_writable(parameter) ? 1 : 0};
    const Mem* mem = value.mem();
    if (argument.kind == CLSHIM_VALUE || argument.kind == CLSHIM_LOCAL) {
        argument.size = value.argument.size;
    } else {
        argument.size = mem != nullptr ? mem->size : value.memory().size();
    }
    if (mem != nullptr && mem->image) {
        argument.element_size = mem->image->element_size;
        std::ranges::copy(mem->image->spatial(mem->image->extent.data(), 1), argument.extent);
        argument.row_pitch = mem->image->row_pitch;
        argument.slice_pitch = mem->image->slice_pitch;
    }
    return argument;
}

// A launch as the C API shows it. It keeps no object alive.
class Record {
public:
    explicit Record(const Launch& launch)
        : module_(launch.kernel->module), device_(launch.queue->device->label()),
          values_(launch.arguments.size()) {
        const frontend::KernelInfo& info = *launch.kernel->info;
        for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
            arguments_.push_back(describe_argument(info.parameters[i], launch.arguments[i]));
            if (arguments_[i].kind != CLSHIM_VALUE) continue;
            values_[i] = launch.arguments[i].argument.bytes;
            arguments_[i].data = values_[i].data();
        }
        view = {.kernel = info.name.c_str(),
                .device = device_.c_str(),
                .work_dim = launch.work_dim,
                .num_arguments = arguments_.size(),
                .arguments = arguments_.data()};
        std::ranges::copy(launch.global_work_offset, view.global_offset);
        std::ranges::copy(launch.global_work_size, view.global_size);
        std::ranges::copy(launch.local_work_size.value_or(Size3{}), view.local_size);
    }
    Record(const Record&) = delete;

    clshim_launch view{};

private:
    std::shared_ptr<const frontend::Module> module_; // It has the names.
    std::string device_;
    std::vector<std::string> values_;
    std::vector<clshim_argument> arguments_;
};

struct StandIn {
    clshim_stand_in function = nullptr;
    void* user_data = nullptr;
};

// It changes under the model's lock.
struct Test {
    bool recording = false;
    std::map<std::string, StandIn> by_kernel;
    std::vector<std::shared_ptr<const Record>> launches;
};

constinit Test* test = nullptr;
constinit LaunchHandler next_handler = nullptr;

cl_int call_stand_in(const StandIn& stand_in, const Launch& launch, clshim_launch view) {
    std::vector arguments(view.arguments, view.arguments + view.num_arguments);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        if (arguments[i].kind != CLSHIM_BUFFER && arguments[i].kind != CLSHIM_IMAGE) continue;
        const auto bytes = launch.arguments[i].memory();
        arguments[i].data = bytes.data();
        arguments[i].size = bytes.size();
    }
    view.arguments = arguments.data();
    const InsideScope as_program(false);
    return std::min(stand_in.function(&view, stand_in.user_data), CL_SUCCESS);
}

cl_int handle_launch(const Launch& launch) try {
    const auto record = std::make_shared<const Record>(launch);
    StandIn stand_in;
    {
        const ModelLock lock;
        if (test->recording) test->launches.push_back(record);
        if (has(*launch.kernel)) stand_in = test->by_kernel.at(launch.kernel->function_name);
    }
    if (stand_in.function != nullptr) return call_stand_in(stand_in, launch, record->view);
    return next_handler != nullptr ? next_handler(launch) : CL_SUCCESS;
} catch (const std::bad_alloc&) {
    return CL_OUT_OF_HOST_MEMORY;
}

} // namespace

void install() {
    test = new Test;
    next_handler = set_launch_handler(handle_launch);
}

void reset(bool recording) {
    const ModelLock lock;
    *test = {recording};
}

void set(const std::string& kernel, clshim_stand_in function, void* user_data) {
    const ModelLock lock;
    test->by_kernel.erase(kernel);
    if (function != nullptr) test->by_kernel[kernel] = {function, user_data};
}

bool has(const Kernel& kernel) {
    const ModelLock lock;
    return test != nullptr && test->by_kernel.contains(kernel.function_name);
}

void for_each_launch(const std::function<void(const clshim_launch&)>& visit) {
    const auto launches = [] {
        const ModelLock lock;
        return test->launches;
    }();
    for (const auto& record : launches) visit(record->view);
}

} // namespace clshim::stubs::stand_ins
