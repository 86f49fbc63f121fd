// One call on its way through clshim.
#pragma once

#include "core/model/objects.hpp"
#include "core/pipeline/transfer.hpp"
#include "generated/calls.hpp"

namespace clshim {

struct Invocation;

// A stage does its work around call.proceed(), or answers the call by not proceeding.
using Stage = void (*)(Invocation& call);
// Calls `function` with its true signature.
using Invoker = Word (*)(void* function, const Word* args);

struct Invocation { // NOLINT(cppcoreguidelines-pro-type-member-init): a hot path fills the rest.
    Invocation(const api::Signature& of, Word* arguments, const void* from)
        : signature(of), args(arguments), site(from) {}

    const api::Signature& signature;
    // errcode_ret always points to `status`, and an output array always has a place for its count.
    // A stage that changes an argument puts it back afterwards.
    Word* args;
    const void* site; // The return address in the program.

    // The object of each handle argument, null if it is not of the right kind. Others are unset.
    std::array<Object*, api::max_params> objects;
    // Each handle argument is a live, described object of its kind, or a NULL that is allowed.
    // This says nothing of handles in arrays.
    bool handles_known = true;
    Object* subject = nullptr; // The first object that the call names. It decides the route.
    Route route = Route::direct;
    Platform* platform = nullptr; // Null only on the direct route, for a call that names no object.

    cl_int status = CL_SUCCESS;
    Word result = 0; // Unused by functions that return their status.

    // The object that the call returns, and the event that it gives if the program wants one.
    // Stages after the model's see them; on the stub device they are described by then. Stages
    // before it see them once the call has succeeded.
    Ref<Object> created;
    Ref<Event> event;

    const Stage* next;
    const FunctionTable* functions; // What answers the call, unless the stub device does.
    Invoker invoke;
    cl_int* errcode_ret = nullptr; // The program's.
    Word spare_count = 0;

    void proceed() { (*next++)(*this); }
    void fail(cl_int code) {
        status = code;
        result = 0;
    }
    bool succeeded() const { return status == CL_SUCCESS; }
    // Whether clshim plays the driver, so that the rules' verdict is the result.
    bool enforced() const { return platform != nullptr && platform->answers != nullptr; }
    // Whether the program asked this command to be complete when the call returns.
    bool blocks() const {
        return signature.blocking_param != api::no_param &&
               args[signature.blocking_param] != CL_FALSE;
    }
    Origin origin() const { return {&signature, site}; }

    template <class Call>
    Call as() const {
        return Call::from(args, objects.data());
    }
    template <class T>
    T& created_as() const {
        return static_cast<T&>(*created);
    }
    std::span<const cl_event> wait_list() const {
        const int list = signature.wait_list_param;
        if (list == api::no_param || args[list] == 0) return {};
        return {from_word<const cl_event*>(args[list]), args[list - 1]};
    }
    // Null for any other call, or for one with unknown handles, a NULL origin or region, or a
    // buffer for an image. Bounds are not checked: arithmetic wraps for a call that the rules
    // refuse.
    const Transfer* transfer() const {
        if (!transfer_known_) transfer_known_ = describe_transfer(transfer_, *this);
        return transfer_known_ ? &transfer_ : nullptr;
    }

private:
    mutable bool transfer_known_ = false;
    mutable Transfer transfer_;
};

} // namespace clshim
