// A launch, by all that decides its results and by nothing else: no handle, address or order.
#pragma once

#include <span>

#include "core/model/objects.hpp"
#include "core/results/digest.hpp"

namespace clshim::results {

struct Operand {
    // `none` is a NULL arg_value: local memory, or no buffer.
    enum class Kind : std::uint8_t { value, none, sampler, buffer, image, svm };

    Kind kind = Kind::value;
    std::string value;
    // The size of local memory or a buffer; a sampler's modes; an image's type, format and extent;
    // an SVM allocation's size, and the pointer's offset in it.
    std::vector<std::uint64_t> shape;
    // If it overlaps another: the first overlapping argument in its allocation, and its offset
    // from the lowest of those.
    std::vector<std::uint64_t> overlap;
    Digest before;
    Digest after;

    bool is_memory() const { return kind >= Kind::buffer; }
    bool operator==(const Operand&) const = default;
};
inline auto fields(Operand& o) {
    return std::tie(o.kind, o.value, o.shape, o.overlap, o.before, o.after);
}

struct Range {
    std::vector<std::uint64_t> offset;
    std::vector<std::uint64_t> global;
    std::vector<std::uint64_t> local; // Empty if it is left to the device.

    // As clEnqueueNDRangeKernel takes them.
    static Range of(cl_uint work_dim, const std::size_t* global_work_offset,
                    const std::size_t* global_work_size, const std::size_t* local_work_size);
    bool operator==(const Range&) const = default;
};
inline auto fields(Range& r) { return std::tie(r.offset, r.global, r.local); }

struct Launch {
    std::string device;
    std::string program; // frontend::Module::digest
    std::string kernel;
    Range range;
    std::vector<Operand> operands;
    // Why it has no results, to follow "because". Empty if nothing is in the way.
    std::string obstacle;
};
inline auto fields(Launch& l) {
    return std::tie(l.device, l.program, l.kernel, l.range, l.operands, l.obstacle);
}

// An argument, with what it refers to.
struct Binding {
    const Argument* argument;
    Object* object = nullptr;
    Word svm_start = 0; // Of the allocation that an SVM pointer points into.
    std::size_t svm_size = 0;

    Mem* mem() const;
    // Of that allocation, of a buffer, or of an image without gaps between its rows.
    std::size_t size() const;
};

// Without the contents of memory.
Launch describe_launch(const Kernel& kernel, const Device& device, std::string program, Range range,
                       std::span<const Binding> bindings);

// Whether the front end shows that the kernel never looks at what this memory held before.
bool is_output_only(const Kernel& kernel, const Launch& launch, std::size_t index);

// Names a driver's answer to clGetKernelWorkGroupInfo.
Digest answer_id(const Kernel& kernel, const Device& device, const std::string& program,
                 cl_kernel_work_group_info param_name);
// The device that clGetKernelWorkGroupInfo means, which may be given as NULL.
const Device& asked_device(const Kernel& kernel, const Device* given);

// The options that can change what kernels compute, as text.
std::string meaningful_options(std::string_view options);

} // namespace clshim::results

template <>
inline constexpr std::uint64_t clshim::largest_value<clshim::results::Operand::Kind> =
    static_cast<int>(clshim::results::Operand::Kind::svm);
