// What commands have done to the bytes of a memory object, and the checks that rest on it.
// All of it is under the model's lock.
#pragma once

#include "tracer/hazards/command.hpp"
#include "tracer/hazards/contents.hpp"
#include "tracer/hazards/timeline.hpp"

namespace clshim::hazards {

// An access that the host does not know to be complete.
struct OpenAccess {
    OpenAccess(const Command& command, const Access& access, Stamp at)
        : area(access.area), stamp{at.lane, at.ticket}, origin(command.origin),
          queue(command.queue->name), selector(command.selector), writes(access.writes == Use::yes),
          by_kernel(command.kernel != nullptr) {}

    Area area;
    Stamp stamp;
    Origin origin;
    Name queue;
    Word selector;
    bool writes;
    bool by_kernel;
};

struct MappedArea {
    Name mem;
    Word pointer;
    Area area;
    std::optional<Area> host;
    bool for_writing;
    Origin origin;
};

// On the object that owns the bytes. Its sub-buffers and images have none of their own.
struct Storage : Attachment {
    static constexpr Slot slot = Attachment::hazards;

    Storage(Word size, bool defined)
        : contents(size, defined ? Holds::data : Holds::nothing), writers(defined ? 2 : 0) {}

    Contents contents;
    std::size_t writers;   // Commands that may have written it; more than one if it began defined.
    Origin stubbed_launch; // The last that should have written it.
    bool noted_input = false;
    bool noted_kernels = false;
    std::vector<OpenAccess> open; // Oldest first.
    Name open_precede;            // An in-order queue whose next command comes after all of them.
    std::vector<MappedArea> maps;
};

inline Storage* storage_of(const Access& access) { return access.root->attached<Storage>(); }

// A command has its place in the order, after `before`. These check it and note what it does.
void follow_maps(Command& command);
void follow_order(const Command& command, const Clock& before, Stamp stamp);
void follow_contents(const Command& command);

// Before the driver sees the call.
void check_release_of_mapped(Mem& mem, const Invocation& call);

} // namespace clshim::hazards
