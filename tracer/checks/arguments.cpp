// Setting a kernel's arguments.
#include <cstring>

#include "core/model/lock.hpp"
#include "core/model/registry.hpp"
#include "core/support/memory_probe.hpp"
#include "core/support/text.hpp"
#include "tracer/checks/devices.hpp"
#include "tracer/checks/family.hpp"
#include "tracer/checks/handles.hpp"
#include "tracer/checks/memory.hpp"
#include "tracer/checks/wording.hpp"

namespace clshim::checks {
namespace {

using frontend::Parameter;
using Takes = Parameter::Takes;

constexpr Rule arg_index{"arg-index", "CL_INVALID_ARG_INDEX",
                         "was given an index that the kernel does not have",
                         "Arguments count from 0."};
constexpr Rule arg_size{
    "arg-size", "CL_INVALID_ARG_SIZE", "was given a size that does not match the parameter",
    "A value needs the size of the kernel's type: the host's size_t is no int, a double is no "
    "float, and a 3-vector has the size of a 4-vector. A buffer needs sizeof(cl_mem), not the size "
    "of its data. Local memory needs at least 1 byte before OpenCL 3.1."};
constexpr Rule arg_value{
    "arg-value",
    "CL_INVALID_ARG_VALUE, CL_INVALID_MEM_OBJECT, CL_INVALID_SAMPLER, CL_INVALID_DEVICE_QUEUE",
    "was given an arg_value that does not suit the parameter",
    "arg_value points to the value. It is NULL for local memory, may be NULL for a buffer, and is "
    "never NULL otherwise. An SVM pointer goes only into a __global or __constant pointer."};
constexpr Rule arg_handle_not_address{
    "arg-handle-not-address", "CL_INVALID_MEM_OBJECT, CL_INVALID_SAMPLER, CL_INVALID_DEVICE_QUEUE",
    "was given a handle in place of its address",
    "arg_value is a void pointer, so the compiler accepts `buffer` where `&buffer` belongs."};
constexpr Rule arg_image_access{
    "arg-image-access", "CL_INVALID_ARG_VALUE", "was given an image whose flags rule out its use",
    "A read_only parameter cannot take a CL_MEM_WRITE_ONLY image, nor a write_only parameter a "
    "CL_MEM_READ_ONLY one. An image parameter with no qualifier is read_only."};
constexpr Rule arg_not_svm{
    "arg-not-svm", "CL_INVALID_ARG_VALUE", "was given a pointer outside shared virtual memory",
    "Without CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, a kernel can reach only memory from clSVMAlloc, in "
    "its own context, that has not been freed."};

[[gnu::cold]] bool refuse_arg_index(Verdict& v, const Kernel& kernel, cl_uint index) {
    const std::size_t count = kernel.arguments.size();
    return v.refuse(arg_index, "arg_index is {}, and {} has {} parameter{}", "{4}", index,
                    printable(kernel.function_name), count, count == 1 ? "" : "s",
                    index == count && count > 0 ? "count the arguments from 0"
                                                : "check that this is the kernel that you mean");
}

bool check_arg_index(Verdict& v, const Kernel& kernel, cl_uint index) {
    return index < kernel.arguments.size() || refuse_arg_index(v, kernel, index);
}

[[gnu::cold]] bool refuse_arg_size(const api::SetKernelArg& args, Verdict& v, std::size_t needed,
                                   std::string_view fix) {
    return v.refuse(arg_size, "arg_size is {}, and {} takes {} bytes", "{3}", args.arg_size,
                    argument_text(*args.kernel, args.arg_index), needed, fix);
}

[[gnu::cold]] bool refuse_arg_value(const api::SetKernelArg& args, Verdict& v, std::string_view fix,
                                    cl_int code = CL_SUCCESS) {
    return v.refuse({arg_value, code}, "arg_value is {} for {}", "{2}",
                    args.arg_value != nullptr ? fmt::format("{}", args.arg_value) : "NULL",
                    argument_text(*args.kernel, args.arg_index), fix);
}

[[gnu::cold]] bool refuse_bare_handle(const api::SetKernelArg& args, Verdict& v,
                                      const Object& object, cl_int code) {
    return v.refuse({arg_handle_not_address, code}, "arg_value is {} itself, for {}",
                    "pass the address of the variable that holds it, with &", object.label(),
                    argument_text(*args.kernel, args.arg_index));
}

bool check_value_argument(const api::SetKernelArg& args, Verdict& v, const Parameter& parameter) {
    if (args.arg_size != parameter.size && parameter.size != 0) {
        return refuse_arg_size(
            args, v, parameter.size,
            "pass a variable of the kernel's type, which for a built-in type "
            "has cl_ before its name; a struct needs the same members and padding on both sides");
    }
    return readable(args.arg_value, args.arg_size) ||
           refuse_arg_value(args, v, "pass the address of a variable that holds the value");
}

bool check_local_argument(const api::SetKernelArg& args, Verdict& v) {
    if (args.arg_value != nullptr)
        return refuse_arg_value(args, v, "pass NULL: local memory has a size but no contents");
    return args.arg_size != 0 ||
           any_device(*args.kernel, [](const Device& each) { return is_at_least(each, 3, 1); }) ||
           v.refuse(arg_size, "arg_size is 0 for {}", "ask for at least 1 byte",
                    argument_text(*args.kernel, args.arg_index));
}

bool check_memory_argument(const api::SetKernelArg& args, Verdict& v, const Parameter& parameter,
                           const Mem& mem) {
    const cl_mem_object_type wanted = parameter.takes == Takes::buffer ? CL_MEM_OBJECT_BUFFER
                                      : parameter.takes == Takes::pipe ? CL_MEM_OBJECT_PIPE
                                                                       : parameter.image_type;
    if (mem.type != wanted && wanted != 0) {
        return refuse_memory_type(v, mem, argument_text(*args.kernel, args.arg_index),
                                  "a " + api::enum_text(wanted));
    }
    if (parameter.takes != Takes::image) return true;
    const cl_mem_flags against =
        parameter.access_qualifier == CL_KERNEL_ARG_ACCESS_READ_ONLY    ? CL_MEM_WRITE_ONLY
        : parameter.access_qualifier == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ? CL_MEM_READ_ONLY
                                                                        : 0;
    return (mem.flags & against) == 0 ||
           v.refuse(Charge(arg_image_access).on(mem), "{} is {}, and {} has {}",
                    "create the image without {3}, or change the qualifier",
                    argument_text(*args.kernel, args.arg_index),
                    against == CL_MEM_WRITE_ONLY ? "read_only" : "write_only", mem.label(),
                    mem_flags_text(against));
}

Place place_of(Takes takes) {
    if (takes == Takes::sampler) return {"*arg_value", api::Kind::sampler, CL_INVALID_SAMPLER};
    if (takes == Takes::queue) return {"*arg_value", api::Kind::queue, CL_INVALID_DEVICE_QUEUE};
    return {"*arg_value", api::Kind::mem, CL_INVALID_MEM_OBJECT};
}

bool check_object_argument(const api::SetKernelArg& args, Verdict& v, const Parameter& parameter) {
    if (args.arg_size != sizeof(Word)) {
        return refuse_arg_size(args, v, sizeof(Word),
                               "pass the size and the address of the handle, not of the data");
    }
    const Place place = place_of(parameter.takes);
    const bool optional = parameter.takes == Takes::buffer;
    if (args.arg_value == nullptr && optional) return true;
    if (!readable(args.arg_value, sizeof(Word)))
        return refuse_arg_value(args, v, "pass the address of a handle", place.code);
    Word handle = 0;
    std::memcpy(&handle, args.arg_value, sizeof handle);
    if (handle == 0 && optional) return true;
    const Object* object = find_object(handle);
    if (object == nullptr) {
        const Object* bare = find_object(to_word(args.arg_value));
        if (bare != nullptr && !bare->destroyed)
            return refuse_bare_handle(args, v, *bare, place.code);
    }
    if (!check_handle(v, handle, object, place) || !object->described ||
        !check_same_context(v, *object, *args.kernel))
        return false;
    if (place.kind == api::Kind::mem)
        return check_memory_argument(args, v, parameter, static_cast<const Mem&>(*object));
    return place.kind != api::Kind::queue ||
           (static_cast<const Queue*>(object)->flags & CL_QUEUE_ON_DEVICE) != 0 ||
           refuse_arg_value(args, v, "pass a queue with CL_QUEUE_ON_DEVICE", place.code);
}

bool check_set_arg(const api::SetKernelArg& args, Verdict& v) {
    const Kernel& kernel = *args.kernel;
    if (!check_arg_index(v, kernel, args.arg_index)) return false;
    if (kernel.info == nullptr) {
        const Object* bare = find_object(to_word(args.arg_value));
        return bare == nullptr || bare->destroyed ||
               refuse_bare_handle(args, v, *bare, api::invalid_handle_status(bare->kind));
    }
    const Parameter& parameter = kernel.info->parameters[args.arg_index];
    switch (parameter.takes) {
    case Takes::value: return check_value_argument(args, v, parameter);
    case Takes::local: return check_local_argument(args, v);
    default: return check_object_argument(args, v, parameter);
    }
}

bool is_in_svm(const Context& context, const void* pointer) {
    const ModelLock lock;
    // A pointer to the end of an allocation is good too.
    return context.find_svm(pointer) != nullptr ||
           context.find_svm(from_word<const void*>(to_word(pointer) - 1)) != nullptr;
}

bool check_set_svm_arg(const api::SetKernelArgSVMPointer& args, Verdict& v) {
    const Kernel& kernel = *args.kernel;
    if (!check_arg_index(v, kernel, args.arg_index)) return false;
    if (kernel.info != nullptr && kernel.info->parameters[args.arg_index].takes != Takes::buffer) {
        return v.refuse(arg_value, "{} is no __global or __constant pointer",
                        "set it with clSetKernelArg", argument_text(kernel, args.arg_index));
    }
    return args.arg_value == nullptr ||
           any_device_has(kernel, CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) ||
           is_in_svm(*kernel.context, args.arg_value) || may_have_other_svm(v, kernel) ||
           v.refuse(arg_not_svm, "{}, for {}, is in no SVM allocation of {}",
                    "pass the pointer that clSVMAlloc returned, not its address", args.arg_value,
                    argument_text(kernel, args.arg_index), kernel.context->label());
}

bool check_arg_query(const api::GetKernelArgInfo& args, Verdict& v) {
    const Kernel& kernel = *args.kernel;
    if (!check_arg_index(v, kernel, args.arg_index)) return false;
    const api::Query* query = api::find_query(args.param_name);
    return kernel.info == nullptr || kernel.module->argument_info || query == nullptr ||
           query->owner != "kernel_arg" || !v.call.enforced() ||
           v.decline(CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
}

void add_argument_checks(CheckTable& table) {
    table.add<check_set_arg, check_set_svm_arg, check_arg_query>();
}

constexpr std::array argument_rules{
    &arg_index, &arg_size, &arg_value, &arg_handle_not_address, &arg_image_access, &arg_not_svm};

} // namespace

constexpr Family argument_family{"Kernel arguments", argument_rules, add_argument_checks};

} // namespace clshim::checks
