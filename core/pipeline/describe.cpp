// What a creating call's arguments say about its object.
#include <algorithm>
#include <cstring>

#include "core/api/lists.hpp"
#include "core/model/lock.hpp"
#include "core/model/registry.hpp"
#include "core/model/vendor.hpp"
#include "core/pipeline/tracking.hpp"

namespace clshim {
namespace {

std::vector<Word> copy_properties(const void* properties) {
    const auto list = api::property_list(properties);
    return {list.begin(), list.end()};
}

template <class Call>
bool describe_context(const Call& args, Invocation& call) {
    auto& context = call.created_as<Context>();
    context.properties = copy_properties(args.properties);
    if constexpr (std::is_same_v<Call, api::CreateContext>) {
        context.devices = listed_devices(args.devices, args.num_devices);
    } else if (call.enforced()) {
        context.devices = devices_of_type(*call.platform, args.device_type);
    } else {
        auto* query = reinterpret_cast<api::GetContextInfo::Function*>(
            (*call.functions)[index_of(api::GetContextInfo::id)].load());
        std::array<Word, api::max_list_length> devices{};
        query(real_handle(context), CL_CONTEXT_DEVICES, sizeof devices, devices.data(), nullptr);
        for (const Word device : devices) {
            if (device == 0) break;
            context.devices.emplace_back(&static_cast<Device&>(
                adopt(api::Kind::device, device, call.route, call.platform, *call.functions)));
        }
    }
    if (context.devices.empty()) return false;
    context.platform = context.devices[0]->platform;
    return true;
}

bool describe(const api::CreateCommandQueue& args, Queue& queue) {
    queue.device = args.device.get();
    queue.flags = args.properties;
    return true;
}

bool describe(const api::CreateCommandQueueWithProperties& args, Queue& queue) {
    queue.device = args.device.get();
    queue.properties = copy_properties(args.properties);
    if (const Word* flags = api::find_property(queue.properties, CL_QUEUE_PROPERTIES))
        queue.flags = *flags;
    return true;
}

template <class Call>
void describe_storage(const Call& args, Mem& mem) {
    mem.flags = args.flags;
    if ((args.flags & CL_MEM_USE_HOST_PTR) != 0) mem.host_ptr = args.host_ptr;
    if constexpr (requires { args.properties; }) mem.properties = copy_properties(args.properties);
}

template <class Call>
bool describe_buffer(const Call& args, Mem& buffer) {
    describe_storage(args, buffer);
    buffer.size = args.size;
    return true;
}

void inherit(Mem& child, Mem& parent, std::size_t offset) {
    constexpr cl_mem_flags device_access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
    constexpr cl_mem_flags host_access =
        CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
    constexpr cl_mem_flags storage =
        CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;
    for (const cl_mem_flags group : {device_access, host_access, storage}) {
        if ((child.flags & group) == 0) child.flags |= parent.flags & group;
    }
    child.place_in(parent, offset);
    if (parent.host_ptr != nullptr) child.host_ptr = static_cast<char*>(parent.host_ptr) + offset;
}

bool describe(const api::CreateSubBuffer& args, Mem& buffer) {
    if (args.buffer_create_type != CL_BUFFER_CREATE_TYPE_REGION) return false;
    const auto& region = *static_cast<const cl_buffer_region*>(args.buffer_create_info);
    buffer.flags = args.flags;
    buffer.size = region.size;
    inherit(buffer, *args.buffer, region.origin);
    return true;
}

template <class Call>
bool describe_image(const Call& args, Mem& image) {
    image.name = Name::of(Label::image, 0);
    cl_image_desc desc = image_desc_of(args);
    describe_storage(args, image);
    Mem* parent = find<Mem>(desc.buffer);
    if (parent != nullptr) inherit(image, *parent, 0);
    if (parent != nullptr && parent->image) desc.image_row_pitch = parent->image->row_pitch;
    image.type = desc.image_type;
    image.image = ImageLayout::of(*args.image_format, desc);
    image.size = image.image->size();
    // Vendors' formats and mipmaps have a geometry that the model does not know.
    return image.image->element_size != 0 && desc.num_mip_levels <= 1 &&
           (desc.buffer == nullptr || (parent != nullptr && parent->described));
}

bool describe(const api::CreatePipe& args, Mem& pipe) {
    pipe.name = Name::of(Label::pipe, 0);
    pipe.type = CL_MEM_OBJECT_PIPE;
    pipe.flags = args.flags != 0 ? args.flags : CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;
    pipe.properties = copy_properties(args.properties);
    pipe.pipe_packet_size = args.pipe_packet_size;
    pipe.pipe_max_packets = args.pipe_max_packets;
    pipe.size = std::size_t{args.pipe_packet_size} * args.pipe_max_packets;
    return true;
}

bool describe(const api::CreateSampler& args, Sampler& sampler) {
    sampler.normalized_coords = args.normalized_coords;
    sampler.addressing_mode = args.addressing_mode;
    sampler.filter_mode = args.filter_mode;
    return true;
}

bool describe(const api::CreateSamplerWithProperties& args, Sampler& sampler) {
    sampler.properties = copy_properties(args.sampler_properties);
    const auto read = [&](Word key, cl_uint& member) {
        if (const Word* value = api::find_property(sampler.properties, key))
            member = static_cast<cl_uint>(*value);
    };
    read(CL_SAMPLER_NORMALIZED_COORDS, sampler.normalized_coords);
    read(CL_SAMPLER_ADDRESSING_MODE, sampler.addressing_mode);
    read(CL_SAMPLER_FILTER_MODE, sampler.filter_mode);
    return true;
}

template <Program::From from, class Call>
bool describe_program(const Call& args, Program& program) {
    program.from = from;
    auto devices = args.context->devices;
    if constexpr (requires { args.device_list; })
        devices = listed_devices(args.device_list, args.num_devices, devices);
    for (const Ref<Device>& device : devices) program.builds.push_back({device});
    return true;
}

bool describe(const api::CreateProgramWithSource& args, Program& program) {
    for (cl_uint i = 0; i < args.count; ++i) {
        const bool sized = args.lengths != nullptr && args.lengths[i] != 0;
        program.source.append(args.strings[i],
                              sized ? args.lengths[i] : std::strlen(args.strings[i]));
    }
    return describe_program<Program::From::source>(args, program);
}

bool describe(const api::CreateKernel& args, Kernel& kernel) {
    describe_kernel(kernel, *args.program, args.kernel_name);
    return true;
}

bool describe(const api::CloneKernel& args, Kernel& kernel) {
    describe_kernel(kernel, *args.source_kernel->program(), args.source_kernel->function_name);
    kernel.arguments = args.source_kernel->arguments;
    return true;
}

bool describe(const api::CreateUserEvent& /*args*/, Event& event) {
    event.command_type = CL_COMMAND_USER;
    return true;
}

// The queues outlive the program's references to them, since the command buffer can be asked for
// them.
bool describe(const api::CreateCommandBufferKHR& args, Opaque& command_buffer) {
    for (cl_uint i = 0; i < args.num_queues; ++i)
        command_buffer.held.emplace_back(find<Queue>(args.queues[i]));
    return true;
}

template <class Call, class T>
bool describe_as(Invocation& call, bool (*function)(const Call&, T&) = describe) {
    return function(call.as<Call>(), call.created_as<T>());
}

bool describe_by_function(Invocation& call) {
    using namespace api;
    using enum Program::From;
    switch (call.signature.behaves_as) {
    case CreateContext::id: return describe_context(call.as<CreateContext>(), call);
    case CreateContextFromType::id: return describe_context(call.as<CreateContextFromType>(), call);
    case CreateCommandQueue::id: return describe_as<CreateCommandQueue, Queue>(call);
    case CreateCommandQueueWithProperties::id:
        return describe_as<CreateCommandQueueWithProperties, Queue>(call);
    case CreateBuffer::id: return describe_as(call, describe_buffer<CreateBuffer>);
    case CreateBufferWithProperties::id:
        return describe_as(call, describe_buffer<CreateBufferWithProperties>);
    case CreateBufferNV::id: return describe_as(call, describe_buffer<CreateBufferNV>);
    case CreateSubBuffer::id: return describe_as<CreateSubBuffer, Mem>(call);
    case CreateImage::id: return describe_as(call, describe_image<CreateImage>);
    case CreateImageWithProperties::id:
        return describe_as(call, describe_image<CreateImageWithProperties>);
    case CreateImage2D::id: return describe_as(call, describe_image<CreateImage2D>);
    case CreateImage3D::id: return describe_as(call, describe_image<CreateImage3D>);
    case CreatePipe::id: return describe_as<CreatePipe, Mem>(call);
    case CreateSampler::id: return describe_as<CreateSampler, Sampler>(call);
    case CreateSamplerWithProperties::id:
        return describe_as<CreateSamplerWithProperties, Sampler>(call);
    case CreateProgramWithSource::id: return describe_as<CreateProgramWithSource, Program>(call);
    case CreateProgramWithBinary::id:
        return describe_as(call, describe_program<binary, CreateProgramWithBinary>);
    case CreateProgramWithIL::id:
        return describe_as(call, describe_program<il, CreateProgramWithIL>);
    case CreateProgramWithBuiltInKernels::id:
        return describe_as(call,
                           describe_program<built_in_kernels, CreateProgramWithBuiltInKernels>);
    case LinkProgram::id: return describe_as(call, describe_program<linking, LinkProgram>);
    case CreateKernel::id: return describe_as<CreateKernel, Kernel>(call);
    case CloneKernel::id: return describe_as<CloneKernel, Kernel>(call);
    case CreateUserEvent::id: return describe_as<CreateUserEvent, Event>(call);
    case CreateCommandBufferKHR::id: return describe_as<CreateCommandBufferKHR, Opaque>(call);
    default: return false;
    }
}

} // namespace

void describe_created(Invocation& call) { call.created->described = describe_by_function(call); }

void describe_kernel(Kernel& kernel, Program& program, std::string name) {
    kernel.function_name = std::move(name);
    kernel.described = true;
    ++program.kernels;
    {
        const ModelLock lock;
        for (const Build& build : program.builds) {
            if (!build.module || kernel.info != nullptr) continue;
            kernel.module = build.module;
            kernel.info = build.module->find_kernel(kernel.function_name);
        }
    }
    std::size_t count = kernel.info != nullptr ? kernel.info->parameters.size() : 0;
    if (kernel.route != Route::stub) {
        const cl_uint reported = ask_driver_for<cl_uint, api::GetKernelInfo>(
                                     *kernel.platform, real_handle(kernel), CL_KERNEL_NUM_ARGS)
                                     .value_or(0);
        // The vendor's own macros made it another kernel than the front end saw.
        if (reported != count) kernel.info = nullptr;
        count = reported;
    }
    kernel.arguments.resize(count);
}

std::vector<Ref<Device>> listed_devices(const cl_device_id* list, cl_uint count,
                                        const std::vector<Ref<Device>>& all) {
    if (list == nullptr || count == 0) return all;
    std::vector<Ref<Device>> devices;
    for (cl_device_id handle : std::span(list, count)) {
        Device* device = find<Device>(handle);
        if (device != nullptr && std::ranges::count(devices, device, &Ref<Device>::get) == 0)
            devices.emplace_back(device);
    }
    return devices;
}

std::vector<Ref<Device>> devices_of_type(const Platform& platform, cl_device_type type) {
    std::vector<Ref<Device>> devices;
    for (Device* device : platform.devices) {
        const cl_device_type is =
            (device->info->number(CL_DEVICE_TYPE) & ~cl_device_type{CL_DEVICE_TYPE_DEFAULT}) |
            (device == platform.devices[0] ? CL_DEVICE_TYPE_DEFAULT : 0);
        if ((is & type) != 0) devices.emplace_back(device);
    }
    return devices;
}

} // namespace clshim
