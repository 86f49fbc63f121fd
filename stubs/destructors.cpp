// The callbacks that run when a context, a memory object or a program is destroyed.
#include "core/model/lock.hpp"
#include "stubs/handlers.hpp"

namespace clshim::stubs {
namespace {

struct Destructors : Attachment {
    static constexpr Slot slot = callbacks;

    ~Destructors() override {
        for (auto each = registered.rbegin(); each != registered.rend(); ++each) (*each)();
    }

    std::vector<std::function<void()>> registered;
};

template <class Call, auto subject>
void add_destructor(const Call& args, Invocation& /*call*/) {
    auto& object = *(args.*subject);
    const ModelLock lock;
    object.template attach<Destructors>().registered.emplace_back(
        [args, handle = object.cl_handle()] { args.pfn_notify(handle, args.user_data); });
}

} // namespace

void add_destructor_handlers(Handlers& handlers) {
    using OfContext = api::SetContextDestructorCallback;
    using OfMem = api::SetMemObjectDestructorCallback;
    using OfProgram = api::SetProgramReleaseCallback;
    handlers
        .add<add_destructor<OfContext, &OfContext::context>, add_destructor<OfMem, &OfMem::memobj>,
             add_destructor<OfProgram, &OfProgram::program>>();
}

} // namespace clshim::stubs
