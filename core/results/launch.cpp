#include "core/results/launch.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/frontend/options.hpp"
#include "core/support/text.hpp"

namespace clshim::results {
namespace {

// Where an argument's bytes are. Host memory and SVM share the space without an owner.
struct Extent {
    std::size_t index;
    const Mem* owner;
    Word start;
    std::size_t size;

    bool overlaps(const Extent& other) const {
        return index != other.index && owner == other.owner && start < other.start + other.size &&
               other.start < start + size;
    }
};

Extent extent_of(const Binding& binding, std::size_t index) {
    Mem* mem = binding.mem();
    if (mem == nullptr) return {index, nullptr, binding.svm_start, binding.svm_size};
    if (mem->host_ptr != nullptr) return {index, nullptr, to_word(mem->host_ptr), mem->size};
    return {index, &mem->root(), mem->root_offset(), mem->size};
}

void note_overlaps(Launch& launch, std::span<const Binding> bindings) {
    std::vector<Extent> extents;
    for (std::size_t i = 0; i < bindings.size(); ++i)
        if (launch.operands[i].is_memory()) extents.push_back(extent_of(bindings[i], i));
    std::vector<Extent> shared;
    std::ranges::copy_if(extents, std::back_inserter(shared), [&](const Extent& each) {
        return std::ranges::any_of(extents,
                                   [&](const Extent& other) { return each.overlaps(other); });
    });
    for (const Extent& each : shared) {
        // Overlaps may form a chain, which moves as one.
        std::vector<const Extent*> group{&each};
        for (std::size_t i = 0; i < group.size(); ++i) {
            for (const Extent& other : shared)
                if (group[i]->overlaps(other) && std::ranges::count(group, &other) == 0)
                    group.push_back(&other);
        }
        launch.operands[each.index].overlap = {
            std::ranges::min(group, {}, &Extent::index)->index,
            each.start - std::ranges::min(group, {}, &Extent::start)->start};
    }
}

Operand operand_of(const Binding& binding) {
    using enum Operand::Kind;
    const Argument& argument = *binding.argument;
    if (const Mem* mem = binding.mem()) {
        if (!mem->image) return {buffer, "", {mem->size}};
        const ImageLayout& layout = *mem->image;
        return {image,
                "",
                {layout.type, layout.format.image_channel_order,
                 layout.format.image_channel_data_type, layout.extent[0], layout.extent[1],
                 layout.extent[2]}};
    }
    if (binding.object != nullptr && binding.object->kind == api::Kind::sampler) {
        const auto& modes = static_cast<const Sampler&>(*binding.object);
        return {sampler, "", {modes.normalized_coords, modes.addressing_mode, modes.filter_mode}};
    }
    if (binding.svm_size != 0)
        return {svm, "", {binding.svm_size, argument.word - binding.svm_start}};
    if (argument.given == Argument::Given::bytes) return {value, argument.bytes};
    return {none, "", {argument.size}};
}

std::string_view obstacle_in(const Binding& binding) {
    const Argument& argument = *binding.argument;
    if (argument.given == Argument::Given::nothing) return "was never set";
    if (argument.given == Argument::Given::svm_pointer && argument.word != 0 &&
        binding.svm_size == 0)
        return "points to memory that clSVMAlloc did not give";
    if (binding.object == nullptr) return argument.name.code != 0 ? "has been released" : "";
    if (binding.object->kind == api::Kind::queue) return "is a device queue";
    if (!binding.object->described) return "is an object of an extension";
    const bool pipe = binding.mem() != nullptr && binding.mem()->type == CL_MEM_OBJECT_PIPE;
    return pipe ? "is a pipe, which the host cannot read" : "";
}

} // namespace

Range Range::of(cl_uint work_dim, const std::size_t* global_work_offset,
                const std::size_t* global_work_size, const std::size_t* local_work_size) {
    const auto list = [count = std::min(work_dim, 3U)](const std::size_t* sizes) {
        return sizes != nullptr ? std::vector<std::uint64_t>(sizes, sizes + count)
                                : std::vector<std::uint64_t>(count);
    };
    Range range{list(global_work_offset), list(global_work_size)};
    if (local_work_size != nullptr) range.local = list(local_work_size);
    return range;
}

Mem* Binding::mem() const {
    return object != nullptr && object->kind == api::Kind::mem ? static_cast<Mem*>(object)
                                                               : nullptr;
}

std::size_t Binding::size() const {
    if (mem() == nullptr) return svm_size;
    const auto& image = mem()->image;
    return image ? image->element_size * image->extent[0] * image->extent[1] * image->extent[2]
                 : mem()->size;
}

Launch describe_launch(const Kernel& kernel, const Device& device, std::string program, Range range,
                       std::span<const Binding> bindings) {
    Launch launch{std::string(trim(device.info->text(CL_DEVICE_NAME))), std::move(program),
                  kernel.function_name, std::move(range)};
    for (const Binding& binding : bindings) {
        if (const std::string_view obstacle = obstacle_in(binding); !obstacle.empty())
            launch.obstacle = fmt::format("argument {} {}", launch.operands.size(), obstacle);
        launch.operands.push_back(operand_of(binding));
    }
    note_overlaps(launch, bindings);
    if (kernel.module && kernel.module->global_variable_size > 0)
        launch.obstacle = "its program has global variables, which the host cannot read";
    return launch;
}

bool is_output_only(const Kernel& kernel, const Launch& launch, std::size_t index) {
    const Operand& operand = launch.operands[index];
    return kernel.info != nullptr && kernel.info->parameters.size() == launch.operands.size() &&
           kernel.info->parameters[index].reads == frontend::Use::no && operand.is_memory() &&
           operand.overlap.empty();
}

Digest answer_id(const Kernel& kernel, const Device& device, const std::string& program,
                 cl_kernel_work_group_info param_name) {
    std::vector<std::uint64_t> local_sizes;
    for (const Argument& argument : kernel.arguments) {
        if (param_name == CL_KERNEL_LOCAL_MEM_SIZE && argument.given == Argument::Given::null)
            local_sizes.push_back(argument.size);
    }
    return digest_of(encoded(std::string(trim(device.info->text(CL_DEVICE_NAME))), program,
                             kernel.function_name, param_name, local_sizes));
}

const Device& asked_device(const Kernel& kernel, const Device* given) {
    return given != nullptr ? *given : *kernel.program()->builds.at(0).device;
}

std::string meaningful_options(std::string_view options) {
    using namespace frontend;
    std::string text =
        parse_build_options(options, frontend::Stage::compile, CompilerVendor::other).meaning;
    std::ranges::replace(text, '\0', ' ');
    return std::string(trim(text));
}

} // namespace clshim::results
