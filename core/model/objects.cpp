#include "core/model/objects.hpp"

#include <algorithm>

#include "core/model/lock.hpp"
#include "core/model/registry.hpp"

namespace clshim {

bool Context::has_device(const Device* device) const {
    return std::ranges::find(devices, device, &Ref<Device>::get) != devices.end();
}

const std::pair<const Word, SvmAllocation>* Context::find_svm(const void* address) const {
    auto after = svm.upper_bound(to_word(address));
    if (after == svm.begin()) return nullptr;
    const auto& candidate = *--after;
    return to_word(address) - candidate.first < candidate.second.size ? &candidate : nullptr;
}

void Context::let_go() {
    devices.clear();
    svm.clear();
}

Build* Program::build_for(const Device* device) {
    for (Build& build : builds) {
        if (build.device.get() == device) return &build;
    }
    return device != nullptr && device->parent ? build_for(device->parent_device()) : nullptr;
}

const Build* Program::build_used_by(const Device* device) const {
    const Build* nearest = nullptr;
    for (; device != nullptr; device = device->parent_device()) {
        for (const Build& build : builds) {
            if (build.device.get() != device) continue;
            if (build.built || build.module) return &build;
            if (nearest == nullptr) nearest = &build;
        }
    }
    return nearest;
}

std::vector<Build*> Program::builds_for(std::span<const Ref<Device>> listed) {
    std::vector<Build*> chosen;
    for (Build& build : builds) {
        const auto names_it = [&](const Ref<Device>& device) {
            const Build* own = build_for(device.get());
            return own != nullptr ? own == &build : stands_for(*device, *build.device);
        };
        if (listed.empty() || std::ranges::any_of(listed, names_it)) chosen.push_back(&build);
    }
    return chosen;
}

std::shared_ptr<const frontend::Module> Program::executable() const {
    const ModelLock lock;
    for (const Build& build : builds) {
        if (build.status == CL_BUILD_SUCCESS && build.module &&
            build.module->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
            return build.module;
    }
    return nullptr;
}

void Program::let_go() {
    builds = std::vector<Build>();
    std::string().swap(source);
}

Object* Argument::object() const {
    Object* found = name.code != 0 ? find_object(word) : nullptr;
    return found != nullptr && found->name == name ? found : nullptr;
}

void Kernel::let_go() {
    if (described) --program()->kernels;
    info = nullptr;
    module.reset();
    arguments = std::vector<Argument>();
}

} // namespace clshim
