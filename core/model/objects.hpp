// The object model: one description of each object, for the checks, the trace and the stub device.
// Members are fixed at creation, unless they say that they change; those need the model's lock.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/frontend/module.hpp"
#include "core/model/image_layout.hpp"
#include "core/model/mappings.hpp"
#include "core/profile/device_info.hpp"

namespace clshim {

template <api::Kind K, Label L, class H>
struct ObjectOf : Object {
    static constexpr api::Kind kind_value = K;
    using ClHandle = H;

    ObjectOf() : Object(K, L) {}
    H cl_handle() const { return from_word<H>(handle); }
};

// A driver's functions, by CallId. Null where it has none.
using FunctionTable = std::array<std::atomic<void*>, api::call_id_limit>;

struct Platform : ObjectOf<api::Kind::platform, Label::platform, cl_platform_id> {
    FunctionTable driver{};
    // Set if clshim presents profiles here. The rules' verdicts are then the calls' results.
    const profile::Answers* answers = nullptr;
    std::vector<Device*> devices; // The root devices of those profiles.
};

struct Device : ObjectOf<api::Kind::device, Label::device, cl_device_id> {
    std::unique_ptr<const profile::DeviceInfo> info;
    std::vector<Word> partition; // The property list that made a sub-device.

    Device* parent_device() const { return static_cast<Device*>(parent.get()); }
};

inline bool is_part_of(const Device* part, const Device& whole) {
    while (part != nullptr && part != &whole) part = part->parent_device();
    return part != nullptr;
}

// Whether `device` may be named where `member` was. A sub-device stands for its parent, and PoCL
// also answers queries about a sub-device's context and programs with the parent.
inline bool stands_for(const Device& device, const Device& member) {
    return is_part_of(&device, member) ||
           (device.route != Route::stub && is_part_of(&member, device));
}

struct SvmAllocation {
    std::size_t size;
    cl_svm_mem_flags flags;
    Origin created;
};

struct Context : ObjectOf<api::Kind::context, Label::context, cl_context> {
    std::vector<Ref<Device>> devices; // Without duplicates.
    std::vector<Word> properties;     // With the terminator; empty for NULL, here and below.
    // The program's error callback, or null. On the stub device, calling it records the callback.
    api::context_notify_fn notify = nullptr;
    void* notify_data = nullptr;
    std::map<Word, SvmAllocation> svm; // By address. Changes.

    bool has_device(const Device* device) const;
    // The allocation that holds this address, or null.
    const std::pair<const Word, SvmAllocation>* find_svm(const void* address) const;
    void let_go() override;
};

struct Queue : ObjectOf<api::Kind::queue, Label::queue, cl_command_queue> {
    Ref<Device> device;
    std::atomic<cl_command_queue_properties> flags = 0;
    std::vector<Word> properties;

    bool out_of_order() const { return (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0; }
    void let_go() override { device = {}; }
};

struct Mem : ObjectOf<api::Kind::mem, Label::buffer, cl_mem> {
    cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
    cl_mem_flags flags = 0; // With those inherited from the parent.
    std::size_t size = 0;
    void* host_ptr = nullptr; // With CL_MEM_USE_HOST_PTR.
    std::vector<Word> properties;
    std::size_t offset = 0; // Of a sub-buffer in its parent.
    std::optional<ImageLayout> image;
    cl_uint pipe_packet_size = 0;
    cl_uint pipe_max_packets = 0;
    Mappings mappings; // Changes, as maps and unmaps are enqueued.

    Mem* parent_mem() const {
        return parent && parent->kind == kind ? static_cast<Mem*>(parent.get()) : nullptr;
    }
    // The object that owns the bytes, and where this one's begin in it.
    Mem& root() { return *root_; }
    std::size_t root_offset() const { return root_offset_; }
    void place_in(Mem& whole, std::size_t at) {
        parent = &whole;
        offset = at;
        root_ = whole.root_;
        root_offset_ = whole.root_offset_ + at;
    }
    void let_go() override { root_ = this; }

private:
    Mem* root_ = this;
    std::size_t root_offset_ = 0;
};

struct Sampler : ObjectOf<api::Kind::sampler, Label::sampler, cl_sampler> {
    cl_bool normalized_coords = CL_TRUE;
    cl_addressing_mode addressing_mode = CL_ADDRESS_CLAMP;
    cl_filter_mode filter_mode = CL_FILTER_NEAREST;
    std::vector<Word> properties;
};

// A program on one device.
struct Build {
    Ref<Device> device;
    // A vendor may build in the background, so there the truth is in build_status() alone.
    cl_build_status status = CL_BUILD_NONE;
    std::string options;
    std::string log;
    // Null until built; over a vendor also if the front end could not read the program.
    std::shared_ptr<const frontend::Module> module;
    Origin built;
};

struct Program : ObjectOf<api::Kind::program, Label::program, cl_program> {
    enum class From : std::uint8_t { source, binary, il, built_in_kernels, linking };

    From from = From::source;
    std::string source;
    std::vector<Build> builds; // The builds' members change.
    std::atomic<cl_uint> kernels = 0;

    // The device's own or, for a sub-device that the program was not created for, its parent's.
    Build* build_for(const Device* device);
    // What the device runs and links. A sub-device that has no build of its own uses its parent's.
    const Build* build_used_by(const Device* device) const;
    // Those that a call with this list of devices is about.
    std::vector<Build*> builds_for(std::span<const Ref<Device>> listed);
    // That of the first device for which one has been built; null if there is none.
    std::shared_ptr<const frontend::Module> executable() const;
    void let_go() override;
};

// What the program last gave for a parameter. It keeps no object alive, as in OpenCL.
struct Argument {
    enum class Given : std::uint8_t { nothing, bytes, null, svm_pointer };

    Given given = Given::nothing; // `null` is a NULL arg_value: local memory, or no buffer.
    std::size_t size = 0;
    std::string bytes;
    Word word = 0; // The value, if it has the size of a pointer.
    Name name;     // Of the object that `word` was the handle of, if any.
    Origin set;

    // That object; null if there was none or it has left the quarantine. It may be destroyed.
    Object* object() const;
};

struct Kernel : ObjectOf<api::Kind::kernel, Label::kernel, cl_kernel> {
    std::string function_name;
    std::shared_ptr<const frontend::Module> module;
    const frontend::KernelInfo* info = nullptr; // In `module`. Null switches the kernel rules off.
    // They change without the lock, as OpenCL forbids setting one kernel's from two threads.
    std::vector<Argument> arguments;
    // The checks' cache of a vendor's CL_KERNEL_WORK_GROUP_SIZE, below the number of its device.
    std::array<std::atomic<Word>, 8> group_limits{};

    Program* program() const { return static_cast<Program*>(parent.get()); }
    void let_go() override;
};

struct Event : ObjectOf<api::Kind::event, Label::event, cl_event> {
    cl_command_type command_type = 0; // 0 for commands that the model does not follow.
    Origin status_set;                // Of a user event. Changes.

    Queue* queue() const {
        return parent && parent->kind == api::Kind::queue ? static_cast<Queue*>(parent.get())
                                                          : nullptr;
    }
};

// An extension's object. Its functions bypass the loader, so it keeps the vendor's handle.
struct Opaque : Object {
    using Object::Object;
    std::vector<Ref<Object>> held;

    void let_go() override { held.clear(); }
};

} // namespace clshim
