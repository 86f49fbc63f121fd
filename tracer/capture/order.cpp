#include "tracer/capture/order.hpp"

#include <algorithm>
#include <deque>

#include "core/model/registry.hpp"
#include "tracer/capture/gates.hpp"
#include "tracer/capture/jobs.hpp"

namespace clshim::capture {

struct MemoryUser {
    cl_command_queue queue = nullptr; // The program's handle, which it may have released.
    Name queue_name;
    // Until then another thread is in the driver with it, and `event` and `gate` may change.
    std::atomic<bool> settled = false;
    HeldEvent event;
    std::uint64_t gate = 0;
    std::atomic<bool> disturbed = false;
};

namespace {

using UserList = std::deque<std::shared_ptr<MemoryUser>>;

constexpr std::chrono::seconds longest_enqueue(2);
constexpr std::array all_roles{Role::reads, Role::writes, Role::writes_unobserved};

// The commands that may still be using an allocation, oldest first. Under the model's lock.
struct MemoryUsers : Attachment {
    static constexpr Slot slot = results;

    std::array<UserList, all_roles.size()> by_role;
};

UserList& users_of(Object& owner, Role role) {
    return owner.attach<MemoryUsers>().by_role[static_cast<std::size_t>(role)];
}

bool clash(Role first, Role second) { return first != second || first == Role::writes; }

bool is_over(const Platform& platform, const MemoryUser& user) {
    return user.settled &&
           (user.event.get() == nullptr || event_status(platform, user.event.get()) <= CL_COMPLETE);
}

void forget_finished(Object& owner, Role role) {
    for (;;) {
        std::shared_ptr<MemoryUser> oldest;
        if (const ModelLock lock; !users_of(owner, role).empty())
            oldest = users_of(owner, role).front();
        if (!oldest || !is_over(*owner.platform, *oldest)) return;
        const ModelLock lock;
        UserList& users = users_of(owner, role);
        if (!users.empty() && users.front() == oldest) users.pop_front();
    }
}

// A command that another queue waits for has to be flushed. Releasing a queue flushes it.
void flush_queue_of(const MemoryUser& user) {
    const Queue* queue = find<Queue>(user.queue);
    if (queue != nullptr && queue->name == user.queue_name && queue->references > 0)
        call_driver<api::Flush>(*queue->platform, real_handle(*queue));
}

Roles written_by(const Invocation& call) {
    Roles roles;
    const auto add = [&](Mem* mem) {
        if (mem != nullptr) roles[&mem->root()] = Role::writes_unobserved;
    };
    if (call.signature.id == api::EnqueueUnmapMemObject::id) {
        add(call.as<api::EnqueueUnmapMemObject>().memobj.get());
    } else if (call.signature.id == api::EnqueueNativeKernel::id) {
        const auto args = call.as<api::EnqueueNativeKernel>();
        for (cl_uint i = 0; args.mem_list != nullptr && i < args.num_mem_objects; ++i)
            add(find<Mem>(args.mem_list[i]));
    } else if (const Transfer* transfer = call.transfer(); transfer && transfer->target) {
        add(transfer->target->mem);
        Context& context = *call.subject->context;
        const ModelLock lock;
        if (roles.empty() && context.find_svm(from_word<void*>(transfer->target->start)) != nullptr)
            roles[&context] = Role::writes_unobserved;
    }
    return roles;
}

void write_in_order(Invocation& call) {
    call.handles_known ? proceed_in_order(written_by(call), call) : call.proceed();
}

} // namespace

Place::Place(Queue& queue, Roles roles, std::vector<cl_event>& wait_list)
    : queue_(queue), roles_(std::move(roles)), own_(std::make_shared<MemoryUser>()) {
    own_->queue = queue.cl_handle();
    own_->queue_name = queue.name;
    for (const auto& [owner, role] : roles_) {
        for (const Role each : all_roles) forget_finished(*owner, each);
    }
    std::vector<std::shared_ptr<MemoryUser>> earlier;
    {
        const ModelLock lock;
        for (const auto& [owner, role] : roles_) {
            for (const Role other : all_roles) {
                if (clash(role, other))
                    std::ranges::copy(users_of(*owner, other), std::back_inserter(earlier));
            }
        }
        for (const auto& [owner, role] : roles_) users_of(*owner, role).push_back(own_);
    }
    for (auto& user : earlier) {
        if (!follow(*user, wait_list)) {
            user->disturbed = own_->disturbed = true;
        } else if (user->settled) {
            followed_.push_back(std::move(user));
        }
    }
}

bool Place::follow(MemoryUser& earlier, std::vector<cl_event>& wait_list) const {
    if (earlier.queue_name == queue_.name && !queue_.out_of_order()) return true;
    if (!poll_until(longest_enqueue, [&] { return earlier.settled.load(); })) return false;
    if (is_over(*queue_.platform, earlier) ||
        std::ranges::count(wait_list, earlier.event.get()) > 0)
        return true;
    if (may_be_gated(earlier.gate)) return false;
    flush_queue_of(earlier);
    wait_list.push_back(earlier.event.get());
    return true;
}

Place::~Place() { own_->settled = true; }

void Place::fill(cl_event last) {
    own_->event = HeldEvent::retained<api::RetainEvent>(*queue_.platform, last);
    own_->gate = newest_gate();
    // Whatever clashes with those that a writing launch has followed also clashes with that launch.
    std::ranges::sort(followed_);
    const ModelLock lock;
    for (const auto& [owner, role] : roles_) {
        if (role != Role::writes) continue;
        for (const Role other : all_roles) {
            std::erase_if(users_of(*owner, other), [&](const auto& user) {
                return std::ranges::binary_search(followed_, user);
            });
        }
    }
}

std::shared_ptr<const std::atomic<bool>> Place::disturbed() const {
    return {own_, &own_->disturbed};
}

std::optional<std::vector<cl_event>> real_wait_list(const Invocation& call) {
    const int list = call.signature.wait_list_param;
    if ((call.args[list] == 0) != (call.args[list - 1] == 0)) return std::nullopt;
    std::vector<cl_event> events;
    for (cl_event handle : call.wait_list()) {
        const Event* event = find<Event>(handle);
        if (event == nullptr ? !unseen_calls_possible : event->destroyed.load())
            return std::nullopt;
        events.push_back(event != nullptr ? real_handle(*event) : handle);
    }
    return events;
}

HeldEvent proceed_after(std::span<const cl_event> wait_list, Invocation& call) {
    cl_event event = nullptr;
    const int list = call.signature.wait_list_param;
    std::array<Word, api::max_params> changed{};
    std::copy_n(call.args, call.signature.params.size(), changed.begin());
    changed[list - 1] = wait_list.size();
    changed[list] = wait_list.empty() ? 0 : to_word(wait_list.data());
    changed[call.signature.event_param] = to_word(&event);
    Word* original = std::exchange(call.args, changed.data());
    call.proceed();
    call.args = original;
    return {*call.platform, call.succeeded() ? event : nullptr};
}

void proceed_in_order(const Roles& roles, Invocation& call) {
    auto wait_list = roles.empty() ? std::nullopt : real_wait_list(call);
    if (!wait_list) return call.proceed();
    Place place(*static_cast<Queue*>(call.subject), roles, *wait_list);
    const HeldEvent event = proceed_after(*wait_list, call);
    if (event.get() == nullptr) return;
    place.fill(event.get());
    if (auto* wanted = from_word<cl_event*>(call.args[call.signature.event_param]))
        call_driver<api::RetainEvent>(*call.platform, *wanted = event.get());
}

void add_order_stages(Pipeline& pipeline) {
    pipeline.add_where(
        [](const api::Signature& each) {
            return each.name.starts_with("clEnqueue") && each.wait_list_param != api::no_param &&
                   each.event_param != api::no_param;
        },
        write_in_order);
}

} // namespace clshim::capture
