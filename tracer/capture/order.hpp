// Snapshots show a launch's own work only if nothing else writes its memory meanwhile. Commands
// that the program left unordered may run in any order, so clshim gives them one.
#pragma once

#include "tracer/capture/parts.hpp"

namespace clshim::capture {

// What a command does with an allocation. Only captured launches have the first two roles.
enum class Role : std::uint8_t { reads, writes, writes_unobserved };

// By the object that owns the bytes. A context stands for all of its SVM.
using Roles = std::map<Object*, Role>;

struct MemoryUser;

// One command's place among those that use the same memory. It lives while the command is enqueued.
class Place {
public:
    // Adds to `wait_list` the driver's events of the commands that have to come first.
    Place(Queue& queue, Roles roles, std::vector<cl_event>& wait_list);
    Place(const Place&) = delete;
    ~Place();

    // The driver has taken the command, which is over once `last` is.
    void fill(cl_event last);
    // It becomes true if this command and another could not be put in order.
    std::shared_ptr<const std::atomic<bool>> disturbed() const;

private:
    bool follow(MemoryUser& earlier, std::vector<cl_event>& wait_list) const;

    Queue& queue_;
    Roles roles_;
    std::shared_ptr<MemoryUser> own_;
    std::vector<std::shared_ptr<MemoryUser>> followed_;
};

// The driver's events. Nothing if the driver is left to judge the list.
std::optional<std::vector<cl_event>> real_wait_list(const Invocation& call);
// Lets a command go ahead with another wait list. Its event is null if it was refused.
HeldEvent proceed_after(std::span<const cl_event> wait_list, Invocation& call);
// The same for a command that is not captured, after the launches that use what it writes.
void proceed_in_order(const Roles& roles, Invocation& call);

} // namespace clshim::capture
