// Commands that touch the same bytes in no particular order.
#include <fmt/core.h>

#include "tracer/hazards/rules.hpp"
#include "tracer/hazards/storage.hpp"

namespace clshim::hazards {
namespace {

constexpr std::size_t most_open_accesses = 256;

// Which bytes a kernel uses is unknown, so sharing an argument proves nothing by itself.
bool surely_collide(const OpenAccess& earlier, const OpenAccess& later, const Access& access,
                    const Storage& storage) {
    if (!earlier.by_kernel && !later.by_kernel) return true;
    if (!later.by_kernel && later.area.covers(earlier.area)) return true;
    if (!earlier.by_kernel && earlier.area.covers(later.area)) return true;
    // Whatever is read came from the earlier command, or is undefined.
    return earlier.writes && storage.writers == 1 && access.writes == Use::no;
}

void report_race(const findings::Rule& rule, const Command& command, const Access& access,
                 const OpenAccess& earlier) {
    const bool one_queue = earlier.queue == command.queue->name;
    const char* earlier_verb = earlier.writes ? "writes" : "reads";
    const char* verb = access.writes == Use::yes ? "writes" : "reads";
    const auto part = [](bool by_kernel) { return by_kernel ? "somewhere in " : ""; };
    report_if_sure(
        command,
        {&rule,
         CL_SUCCESS,
         fmt::format("{} {} without waiting for a command that {} it", verb, access.mem->label(),
                     earlier_verb),
         fmt::format("{} on {} {} {}{},\nand {} on {} {} {}{}.\n{}, and no event, barrier or wait "
                     "puts one before the other",
                     actor_text(command), command.queue->label(), verb,
                     part(command.kernel != nullptr), area_text(access.area, *access.mem),
                     earlier.origin.call->name, earlier.queue.text(), earlier_verb,
                     part(earlier.by_kernel), area_text(earlier.area, *access.root),
                     one_queue ? "The queue is out of order" : "The queues run independently"),
         fmt::format("put the first command's event in the second's wait list, or {} between them",
                     one_queue ? "enqueue a barrier" : "call clFinish on the first queue"),
         {{"the other command was enqueued", earlier.origin}}});
}

// Returns whether every open access comes before the command.
[[gnu::noinline]] bool check_against_open(const Command& command, const Access& access,
                                          const OpenAccess& later, Storage& storage,
                                          const Clock& before) {
    bool all_precede = true;
    bool reported = false;
    std::erase_if(storage.open, [&](const OpenAccess& earlier) {
        if (timeline.complete(earlier.stamp)) return true;
        if (earlier.stamp == later.stamp || before.has(earlier.stamp)) return false;
        all_precede = false;
        if (reported || !(earlier.writes || later.writes) || !earlier.area.overlaps(later.area))
            return false;
        if (surely_collide(earlier, later, access, storage)) {
            report_race(rule::unordered_commands, command, access, earlier);
            reported = true;
        } else if (earlier.by_kernel && later.by_kernel && earlier.selector == later.selector &&
                   !std::exchange(storage.noted_kernels, true)) {
            report_race(rule::unordered_kernels, command, access, earlier);
        }
        return false;
    });
    return all_precede;
}

// Whether all that races with `earlier` also races with this access, and just as surely.
bool supersedes(const Command& command, const Access& access, const OpenAccess& earlier) {
    if ((earlier.writes && access.writes != Use::yes) ||
        earlier.by_kernel != (command.kernel != nullptr))
        return false;
    return earlier.by_kernel ? access.area == earlier.area && command.selector == earlier.selector
                             : access.area.covers(earlier.area);
}

void remember(const Command& command, const Access& access, std::vector<OpenAccess>& open,
              const Clock& before, Stamp stamp) {
    while (!open.empty() &&
           (timeline.complete(open.back().stamp) ||
            (before.has(open.back().stamp) && supersedes(command, access, open.back()))))
        open.pop_back();
    if (open.size() == most_open_accesses)
        open.erase(open.begin(), open.begin() + most_open_accesses / 2);
    open.emplace_back(command, access, stamp);
}

} // namespace

void follow_order(const Command& command, const Clock& before, Stamp stamp) {
    const Name queue = command.queue->name;
    for (const Access& access : command.accesses) {
        Storage* storage = storage_of(access);
        if (storage == nullptr || (access.reads != Use::yes && access.writes != Use::yes)) continue;
        if (storage->open_precede != queue || !command.joins) {
            const OpenAccess later(command, access, stamp);
            const bool all_precede = check_against_open(command, access, later, *storage, before);
            storage->open_precede = all_precede && command.joins ? queue : Name{};
        }
        if (command.blocking && storage->open_precede == queue) {
            // The host now knows it to be complete, with all that came before it.
            storage->open.clear();
        } else {
            remember(command, access, storage->open, before, stamp);
        }
    }
}

} // namespace clshim::hazards
