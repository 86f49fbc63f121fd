// clshim's own calls to a vendor's driver, and objects that the driver hands out unasked.
#pragma once

#include "core/model/objects.hpp"
#include "core/support/thread_state.hpp"
#include "generated/calls.hpp"

namespace clshim {

template <class T>
typename T::ClHandle real_handle(const T& object) {
    return from_word<typename T::ClHandle>(object.real);
}

// Takes the vendor's handles, and is neither recorded nor checked.
template <class Call, class... Args>
auto call_driver(const Platform& platform, Args... args) {
    const InsideScope inside;
    return reinterpret_cast<typename Call::Function*>(platform.driver[index_of(Call::id)].load())(
        args...);
}

// A clGet*Info call: `args` come before param_value_size.
template <class Call, class... Args>
std::optional<std::string> ask_driver(const Platform& platform, Args... args) {
    std::size_t size = 0;
    if (call_driver<Call>(platform, args..., 0, nullptr, &size) != CL_SUCCESS) return std::nullopt;
    std::string bytes(size, '\0');
    if (size > 0 &&
        call_driver<Call>(platform, args..., size, bytes.data(), nullptr) != CL_SUCCESS) {
        return std::nullopt;
    }
    return bytes;
}

template <class T, class Call, class... Args>
std::optional<T> ask_driver_for(const Platform& platform, Args... args) {
    T value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a handle.
    if (call_driver<Call>(platform, args..., sizeof(T), &value, nullptr) != CL_SUCCESS)
        return std::nullopt;
    return value;
}

// The object for a vendor's handle that came out of an enumeration or a query, made if it is new.
// `functions` are those through which it came.
Object& adopt(api::Kind kind, Word real, Route route, Platform* platform,
              const FunctionTable& functions);

// Gives a device the limits that its driver reports.
void describe_vendor_device(Device& device);

// These ask the driver if there is one.
cl_build_status build_status(const Program& program, const Build& build);
std::string build_log(const Program& program, const Build& build);

} // namespace clshim
