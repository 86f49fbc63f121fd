#include "tracer/hazards/host_watches.hpp"

#include <fmt/core.h>

#include "core/model/lock.hpp"
#include "core/support/span_index.hpp"
#include "tracer/hazards/host_buffers.hpp"
#include "tracer/hazards/rules.hpp"

namespace clshim::hazards {
namespace {

constexpr std::size_t most_watches = 16384;
constexpr Word most_digested = Word{16} << 20;
// For the watches that last until an unmap, and not until a command is complete.
constexpr Stamp until_unmapped{lane_count, 0};

struct Watch;
using Watches = std::multimap<Stamp, Watch>;
using WatchIndex = SpanIndex<Watches::iterator>;

struct Watch {
    enum class Of : std::uint8_t { source, target, storage, write_map, read_map };

    Watch(Of kind, const Area& bytes, Origin by) : of(kind), area(bytes), origin(by) {}

    Of of;
    Area area;
    Origin origin;
    Name mem;
    Interest interest{area};
    std::optional<Frame> frame;
    std::optional<Word> digest; // While the bytes must not change.
    WatchIndex* index = nullptr;
    WatchIndex::Position position;
};
using Of = Watch::Of;

struct Watched {
    Watches all;
    WatchIndex read; // By the commands.
    WatchIndex written;
    bool writes_unseen = false; // A command has run that can write to any host memory.
};

Watched& watched() {
    static auto* const state = new Watched;
    return *state;
}

constinit std::atomic<std::size_t> watches_on_stacks = 0;

void drop(Watches::iterator entry) {
    Watch& watch = entry->second;
    if (watch.frame) --watches_on_stacks;
    watch.index->erase(watch.position);
    watched().all.erase(entry);
}

bool has_changed(const Watch& watch) {
    if (!watch.digest || watched().writes_unseen) return false;
    const auto now = digest_of(watch.area, most_digested);
    return now && now != watch.digest;
}

void check_source(const Watch& watch) {
    if (watch.of != Of::source || !has_changed(watch)) return;
    report_if_sure(
        watch.origin,
        {&rule::host_memory_changed, CL_SUCCESS,
         "had its source changed before the write was known to be complete",
         fmt::format("The write does not block, and the {} bytes at {:#x} changed before "
                     "the host had waited for it",
                     watch.area.span(), watch.area.start),
         "wait for the write before you reuse its source, or make it blocking"});
}

// It takes the place of an older watch of the same bytes, so that a loop needs only one.
Watch& add_watch(Of of, const Area& area, Origin origin, Stamp stamp, bool writes) {
    Watched& state = watched();
    WatchIndex& index = writes ? state.written : state.read;
    if (const auto* older = index.find(area); older != nullptr && (*older)->second.of == of) {
        check_source((*older)->second);
        drop(*older);
    }
    if (state.all.size() == most_watches) drop(state.all.begin());
    const auto entry = state.all.emplace(std::piecewise_construct, std::tuple(stamp),
                                         std::tuple(of, area, origin));
    entry->second.index = &index;
    entry->second.position = index.insert(area, entry);
    return entry->second;
}

void freeze(Watch& watch) {
    if (!change_expected(watch.area)) watch.digest = digest_of(watch.area, most_digested);
}

void watch_transfer(const Command& command, Stamp stamp, const Area& area, bool writes) {
    if (command.blocking || is_shared_memory(*command.queue->context, area.start)) return;
    Watch& watch = add_watch(writes ? Of::target : Of::source, area, command.origin, stamp, writes);
    if (command.host_frame && writes != command.host_source.has_value()) {
        watch.frame = command.host_frame;
        ++watches_on_stacks;
    }
    if (!writes) freeze(watch);
}

void watch_storage(const Command& command, Stamp stamp, const Access& access) {
    if (access.root->host_ptr == nullptr || (access.reads == Use::no && access.writes == Use::no))
        return;
    const Area area = access.area.shifted(to_word(access.root->host_ptr));
    const bool writes = access.writes != Use::no && command.kind != Command::Kind::unmap;
    if (writes) expect_change(area);
    if (command.blocking || is_shared_memory(*command.queue->context, area.start)) return;
    add_watch(Of::storage, area, command.origin, stamp, writes).mem = access.mem->name;
}

void thaw(const Area& area) {
    for (const auto entry : watched().read.overlapping(area)) entry->second.digest.reset();
}

void report_gone(const Watch& watch, std::string_view how, findings::Related related) {
    const std::string use = watch.of == Of::storage
                                ? fmt::format("the storage of {}", watch.mem.text())
                            : watch.of == Of::source ? "its source"
                                                     : "its target";
    report_if_sure(
        watch.origin,
        {&rule::host_memory_gone,
         CL_SUCCESS,
         fmt::format("may still be using host memory that {}", how),
         fmt::format("The {} bytes at {:#x} are {}, and the host has not waited for the command",
                     watch.area.span(), watch.area.start, use),
         "first wait for the command with clWaitForEvents or clFinish; clFlush does not wait",
         {std::move(related)}});
}

std::vector<Watches::iterator> watches_of(const Area& area) {
    auto found = watched().read.overlapping(area);
    const auto written = watched().written.overlapping(area);
    found.insert(found.end(), written.begin(), written.end());
    return found;
}

} // namespace

[[gnu::noinline]] void find_frames(Command& command) {
    const auto& area = command.host_source ? command.host_source : command.host_target;
    if (!command.blocking && area && Stack::may_hold(area->start))
        command.host_frame = Stack().frame_of(area->start);
}

[[gnu::noinline]] void watch_command(const Command& command, Stamp stamp) {
    if (command.writes_anywhere) watched().writes_unseen = true;
    if (command.cancelled) return;
    if (command.kind == Command::Kind::map) {
        if (!command.host_target) return;
        thaw(*command.host_target);
        add_watch(command.host_may_write ? Of::write_map : Of::read_map, *command.host_target,
                  command.origin, stamp, true);
        return;
    }
    for (const Access& access : command.accesses) watch_storage(command, stamp, access);
    if (command.host_target) {
        expect_change(*command.host_target);
        watch_transfer(command, stamp, *command.host_target, true);
    }
    if (command.host_source) watch_transfer(command, stamp, *command.host_source, false);
}

[[gnu::noinline]] void settle_watches() {
    Watches& all = watched().all;
    std::vector<std::pair<Area, Origin>> read_maps;
    for (std::size_t lane = 0; lane < timeline.issued().lanes() && !all.empty(); ++lane) {
        auto entry = all.lower_bound({lane, 0});
        while (entry != all.end() && entry->first.lane == lane && timeline.complete(entry->first)) {
            const Watch& watch = entry->second;
            check_source(watch);
            if (watch.of == Of::read_map) read_maps.emplace_back(watch.area, watch.origin);
            drop(entry++);
        }
    }
    for (const auto& [area, origin] : read_maps)
        freeze(add_watch(Of::read_map, area, origin, until_unmapped, false));
}

[[gnu::noinline]] void expect_change(const Area& area) {
    if (!deep_checks) return;
    thaw(area);
    expect_change_of_buffers(area);
}

[[gnu::noinline]] void forget_watches(const Area& area) {
    if (!deep_checks) return;
    for (const auto entry : watches_of(area)) drop(entry);
}

bool change_expected(const Area& area) {
    return watched().writes_unseen || !watched().written.overlapping(area, 1).empty();
}

void check_freed_watches(const Area& freed, Origin by) {
    for (const auto entry : watches_of(freed)) {
        const Watch& watch = entry->second;
        if (watch.of != Of::read_map && watch.of != Of::write_map)
            report_gone(watch, "has been freed", {"the memory was freed", by});
        drop(entry);
    }
}

[[gnu::noinline]] void check_watched_frames(const Invocation& call) {
    if (watches_on_stacks == 0) return;
    // Each call looks at no more than these, however long the queue.
    constexpr std::size_t most_checked = 64;
    const Stack stack;
    const ModelLock lock;
    const Word here = to_word(&call);
    constexpr Word reach = Word{1} << 23;
    for (const WatchIndex* index : {&watched().read, &watched().written}) {
        for (const auto entry :
             index->overlapping(Area::between(here - reach, here + reach), most_checked)) {
            const Watch& watch = entry->second;
            if (!watch.frame || !stack.has_left(*watch.frame)) continue;
            report_gone(watch, "is a local variable of a function that has returned",
                        {"that was noticed", call.origin()});
            drop(entry);
        }
    }
}

[[gnu::noinline]] void check_read_map(const Command& unmap) {
    const ModelLock lock;
    const Word pointer = unmap.mapped_pointer;
    for (const auto entry : watched().read.overlapping(Area::between(pointer, pointer + 1))) {
        const Watch& watch = entry->second;
        if (watch.of != Of::read_map || watch.area.start != pointer || !has_changed(watch))
            continue;
        report_if_sure(unmap,
                       {&rule::read_map_written,
                        CL_SUCCESS,
                        "ends a read-only map that the host has written to",
                        fmt::format("The {} bytes at {:#x} were mapped with CL_MAP_READ alone, and "
                                    "have changed since",
                                    watch.area.span(), pointer),
                        "map with CL_MAP_READ | CL_MAP_WRITE, or work on a copy",
                        {{"the region was mapped", watch.origin}}});
    }
}

} // namespace clshim::hazards
