#include "icd/forward.hpp"

#include <bit>
#include <cstring>
#include <forward_list>

#include "core/api/enums.hpp"
#include "core/api/lists.hpp"
#include "core/model/registry.hpp"
#include "core/support/memory_probe.hpp"

namespace clshim::icd {
namespace {

using api::Meaning;

// Translated copies of what arguments point to. The program's own stay untouched.
class Copies {
public:
    explicit Copies(Invocation& call) : call_(call), original_(call.args) {
        std::copy_n(call.args, call.signature.params.size(), args_.begin());
        call.args = args_.data();
    }
    ~Copies() { call_.args = original_; }

    template <class T>
    std::span<T> of(const T* values, std::size_t count) {
        const std::size_t words = (count * sizeof(T) + sizeof(Word) - 1) /
                                  sizeof(Word); // NOLINT(bugprone-sizeof-expression)
        Word* place = words <= near_.size() - used_
                          ? near_.data() + std::exchange(used_, used_ + words)
                          : far_.emplace_front(words).data();
        if (count > 0)
            std::memcpy(place, values, count * sizeof(T)); // NOLINT(bugprone-sizeof-expression)
        return {reinterpret_cast<T*>(place), count};
    }
    template <class T>
    std::span<T> replace(std::size_t param, std::size_t count) {
        const auto copy = of(from_word<const T*>(args_[param]), count);
        args_[param] = to_word(copy.data());
        return copy;
    }

private:
    Invocation& call_;
    Word* original_;
    std::array<Word, api::max_params> args_;
    std::array<Word, 32> near_;
    std::size_t used_ = 0;
    std::forward_list<std::vector<Word>> far_;
};

bool holds_handles(const api::Param& param) {
    const Meaning meaning = param.type.meaning;
    return !param.output && param.shape != api::Shape::scalar &&
           (meaning == Meaning::handle || meaning == Meaning::properties ||
            meaning == Meaning::image_desc);
}

[[gnu::noinline]] void translate_contents(Invocation& call) {
    Copies copies(call);
    for (std::size_t i = 0; i < call.signature.params.size(); ++i) {
        const api::Param& param = call.signature.params[i];
        if (!holds_handles(param) || call.args[i] == 0) continue;
        if (param.type.meaning == Meaning::image_desc) {
            cl_mem& parent = copies.replace<cl_image_desc>(i, 1)[0].buffer;
            parent = from_word<cl_mem>(real_of(to_word(parent)));
        } else if (param.type.meaning == Meaning::properties) {
            const auto list =
                copies.replace<Word>(i, api::property_list(from_word<void*>(call.args[i])).size());
            api::visit_property_handles(list.data(), list.size(),
                                        [&](std::size_t at) { list[at] = real_of(list[at]); });
        } else if (const std::size_t count = length_of(param, call.args);
                   readable(from_word<void*>(call.args[i]), count * sizeof(Word))) {
            for (Word& handle : copies.replace<Word>(i, count)) handle = real_of(handle);
        }
    }
    call.proceed();
}

void translate_argument(const api::SetKernelArg& args, Invocation& call) {
    const frontend::KernelInfo* info = args.kernel ? args.kernel->info : nullptr;
    const bool plain = info != nullptr && args.arg_index < info->parameters.size() &&
                       info->parameters[args.arg_index].takes == frontend::Parameter::Takes::value;
    Word real = 0;
    if (call.route != Route::wrapped || plain ||
        !translate_value(args.arg_value, args.arg_size, real))
        return call.proceed();
    call.args[3] = to_word(&real);
    call.proceed();
    call.args[3] = to_word(args.arg_value);
}

// The block is already clshim's copy, made where the callback was wrapped.
void translate_native_arguments(const api::EnqueueNativeKernel& args, Invocation& call) {
    const bool has_block = call.route == Route::wrapped && args.user_func != nullptr &&
                           args.args != nullptr && args.args_mem_loc != nullptr;
    for (cl_uint i = 0; has_block && i < args.num_mem_objects; ++i) {
        const Word offset = to_word(args.args_mem_loc[i]) - to_word(args.args);
        Word real = 0;
        if (offset < args.cb_args && args.cb_args - offset >= sizeof real &&
            translate_value(args.args_mem_loc[i], sizeof real, real)) {
            std::memcpy(static_cast<char*>(args.args) + offset, &real, sizeof real);
        }
    }
    call.proceed();
}

// Of cl_khr_command_buffer_mutable_dispatch since 0.9.1; older headers have another layout.
struct MutableArgument {
    cl_uint arg_index;
    std::size_t arg_size;
    const void* arg_value;
};
struct MutableDispatch {
    void* command;
    std::array<cl_uint, 4> counts;
    const MutableArgument* arg_list;
    std::array<const void*, 5> other_lists;
};

void translate_mutable_dispatches(const api::UpdateMutableCommandsKHR& args, Invocation& call) {
    if (call.route != Route::wrapped || args.configs == nullptr || args.config_types == nullptr)
        return call.proceed();
    constexpr cl_uint dispatch_config = 0;
    Copies copies(call);
    const auto configs = copies.replace<const MutableDispatch*>(3, args.num_configs);
    for (std::size_t i = 0; i < configs.size(); ++i) {
        if (args.config_types[i] != dispatch_config || configs[i] == nullptr ||
            configs[i]->arg_list == nullptr)
            continue;
        MutableDispatch& config = copies.of(configs[i], 1)[0];
        const auto arguments = copies.of(config.arg_list, config.counts[0]);
        for (MutableArgument& argument : arguments) {
            Word real = 0;
            if (translate_value(argument.arg_value, argument.arg_size, real))
                argument.arg_value = copies.of(&real, 1).data();
        }
        config.arg_list = arguments.data();
        configs[i] = &config;
    }
    call.proceed();
}

// Answers as a loader does for a first handle that leads to no driver.
bool refuse_without_subject(Invocation& call) {
    if (call.signature.id == api::UnloadCompiler::id) return true;
    if (call.signature.handle_params % 2 == 0) return false;
    const api::Param& first = call.signature.params[0];
    if (first.nullable && call.args[0] == 0) return false;
    call.fail(api::invalid_handle_status(first.type.kind));
    return true;
}

} // namespace

void add_translation(Pipeline& pipeline) {
    pipeline.add_where(
        [](const api::Signature& each) { return std::ranges::any_of(each.params, holds_handles); },
        [](Invocation& call) {
            call.route == Route::wrapped ? translate_contents(call) : call.proceed();
        });
    pipeline.add<translate_argument, translate_native_arguments, translate_mutable_dispatches>();
}

void forward(Invocation& call) {
    const api::Signature& signature = call.signature;
    std::array<Word, api::max_params> translated; // NOLINT(cppcoreguidelines-pro-type-member-init)
    const Word* args = call.args;
    if (call.route == Route::wrapped) {
        if (call.subject == nullptr && refuse_without_subject(call)) return;
        for (std::size_t i = 0; i < signature.params.size(); ++i) {
            const bool is_handle = (signature.handle_params >> i) % 2 != 0;
            translated[i] = !is_handle                   ? args[i]
                            : call.objects[i] != nullptr ? call.objects[i]->real
                                                         : real_of(args[i]);
        }
        // A NULL platform means the first.
        if (call.subject == nullptr && signature.handle_params % 2 != 0)
            translated[0] = call.platform->real;
        args = translated.data();
    }
    void* function = (*call.functions)[index_of(signature.id)].load(std::memory_order_acquire);
    if (function == nullptr) return call.fail(CL_INVALID_OPERATION);
    const Word result = call.invoke(function, args);
    if (signature.returns_status()) {
        call.status = from_word<cl_int>(result);
    } else {
        call.result = result;
    }
}

} // namespace clshim::icd
