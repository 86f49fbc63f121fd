// Commands and releases that come between a map and its unmap.
#include <algorithm>

#include <fmt/core.h>

#include "tracer/hazards/host_watches.hpp"
#include "tracer/hazards/rules.hpp"
#include "tracer/hazards/storage.hpp"

namespace clshim::hazards {
namespace {

constexpr std::size_t most_maps = 256;

void report_mapped_use(const Command& command, const Access& access, const MappedArea& map) {
    const char* verb = access.writes == Use::yes ? "writes" : "reads";
    report_if_sure(
        command,
        {&rule::used_while_mapped,
         CL_SUCCESS,
         fmt::format("{} {} while it is mapped for {}", verb, access.mem->label(),
                     map.for_writing ? "writing" : "reading"),
         fmt::format("{} {} {}, and the host has mapped {}", actor_text(command), verb,
                     access.parameter != nullptr
                         ? "it through " + parameter_text(*command.kernel, *access.parameter)
                         : area_text(access.area, *access.mem),
                     area_text(map.area, *access.root)),
         "enqueue clEnqueueUnmapMemObject first, and make this command wait for it",
         {{map.mem.text() + " was mapped", map.origin}}});
}

// The specification forbids any use of a mapped object. Other bytes than the mapped ones are
// spared, since drivers keep them apart and ring buffers count on it.
[[gnu::noinline]] void check_mapped_use(const Command& command, const Access& access,
                                        const Storage& storage) {
    for (const MappedArea& map : storage.maps) {
        if (!map.area.overlaps(access.area)) continue;
        if (access.writes != Use::no && map.host) expect_change(*map.host);
        if (access.writes == Use::yes || (access.reads == Use::yes && map.for_writing))
            return report_mapped_use(command, access, map);
    }
}

[[gnu::noinline]] void begin_map(Command& command, const Access& access, Storage& storage) {
    const auto writable = [&](const MappedArea& other) {
        return other.for_writing && other.area.overlaps(access.area);
    };
    command.host_may_write =
        access.writes != Use::no || std::ranges::any_of(storage.maps, writable);
    if (storage.maps.size() == most_maps) storage.maps.erase(storage.maps.begin());
    storage.maps.push_back({access.mem->name, command.mapped_pointer, access.area,
                            command.host_target, access.writes != Use::no, command.origin});
}

// What the host wrote reaches the object with the unmap.
[[gnu::noinline]] void end_map(const Command& command, Access& access, Storage& storage) {
    const auto map = std::ranges::find_if(storage.maps, [&](const MappedArea& each) {
        return each.mem == access.mem->name && each.pointer == command.mapped_pointer;
    });
    if (map == storage.maps.end()) return;
    access.area = map->area;
    access.writes = map->for_writing ? Use::yes : Use::no;
    if (map->host) forget_watches(*map->host);
    storage.maps.erase(map);
}

} // namespace

void follow_maps(Command& command) {
    for (Access& access : command.accesses) {
        Storage* storage = storage_of(access);
        if (storage == nullptr) continue;
        if (command.kind == Command::Kind::map) {
            begin_map(command, access, *storage);
        } else if (command.kind == Command::Kind::unmap) {
            end_map(command, access, *storage);
        } else if (!storage->maps.empty()) {
            check_mapped_use(command, access, *storage);
        }
    }
}

void check_release_of_mapped(Mem& mem, const Invocation& call) {
    if (mem.mappings.size() == 0) return;
    const Mapping& first = mem.mappings.lowest();
    const Word start = mem.root_offset() + first.offset;
    report_if_sure(
        Command(call),
        {&rule::released_while_mapped,
         CL_SUCCESS,
         fmt::format("releases {} while it is still mapped", mem.label()),
         fmt::format("This is the last reference, and {} {} not been unmapped; the first is of {}",
                     mem.mappings.size(), mem.mappings.size() == 1 ? "map has" : "maps have",
                     area_text(Area::between(start, start + first.size), mem)),
         "call clEnqueueUnmapMemObject once for each map before the release",
         {{mem.label() + " was mapped", first.mapped}}});

    // No unmap can follow, and the driver may free what the host was given.
    if (auto* storage = mem.root().attached<Storage>()) {
        std::erase_if(storage->maps, [&](const MappedArea& map) {
            if (map.mem == mem.name && map.host) forget_watches(*map.host);
            return map.mem == mem.name;
        });
    }
}

} // namespace clshim::hazards
