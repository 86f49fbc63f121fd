#include "tracer/hazards/host_buffers.hpp"

#include <fmt/core.h>

#include "core/model/lock.hpp"
#include "core/support/span_index.hpp"
#include "tracer/hazards/host_watches.hpp"
#include "tracer/hazards/rules.hpp"
#include "tracer/hazards/storage.hpp"

namespace clshim::hazards {
namespace {

constexpr std::size_t most_sharers = 8;
// The memory is digested again for each command that reads it.
constexpr Word most_digested_per_use = Word{256} << 10;

// Two live objects on the same host bytes. That is harmless until commands use both.
struct Sharing {
    Area bytes;
    std::array<Name, 2> names;
    std::array<Origin, 2> created;
    std::array<bool, 2> used{};
    bool written = false;
    bool reported = false;
};

struct HostBuffer;

SpanIndex<HostBuffer*>& host_buffers() {
    static auto* const index = new SpanIndex<HostBuffer*>;
    return *index;
}

struct HostBuffer : Attachment {
    static constexpr Slot slot = Attachment::host_memory;

    HostBuffer(const Mem& of, const Area& bytes)
        : mem(of), area(bytes), position(host_buffers().insert(area, this)) {}
    ~HostBuffer() override {
        const ModelLock lock;
        host_buffers().erase(position);
        interest.reset();
        sharings.clear();
    }

    const Mem& mem;
    const Area area;
    const SpanIndex<HostBuffer*>::Position position;
    std::vector<std::shared_ptr<Sharing>> sharings;

    std::optional<Frame> frame;
    Word frame_seen_from = 0; // The last place in the program that found the frame alive.
    std::optional<Interest> interest;
    Origin freed;
    bool reported_gone = false;

    std::optional<Word> digest; // While only a map could rightly change the bytes.
    bool changes_expected = false;
};

void prune_sharings(HostBuffer& buffer) {
    std::erase_if(buffer.sharings, [](const auto& each) { return each.use_count() == 1; });
}

void link_sharers(HostBuffer& buffer) {
    for (HostBuffer* other : host_buffers().overlapping(buffer.area, most_sharers + 1)) {
        if (other == &buffer || other->freed || !other->area.overlaps(buffer.area)) continue;
        buffer.changes_expected = other->changes_expected = true;
        other->digest.reset();
        prune_sharings(*other);
        if (other->sharings.size() == most_sharers) continue;
        const auto sharing = std::make_shared<Sharing>(
            Sharing{Area::between(std::max(other->area.start, buffer.area.start),
                                  std::min(other->area.end, buffer.area.end)),
                    {other->mem.name, buffer.mem.name},
                    {other->mem.created, buffer.mem.created}});
        other->sharings.push_back(sharing);
        buffer.sharings.push_back(sharing);
    }
}

void take_digest(HostBuffer& buffer) {
    if (buffer.interest && !buffer.changes_expected && !change_expected(buffer.area))
        buffer.digest = digest_of(buffer.area, most_digested_per_use);
}

void report_shared(const Command& command, const Sharing& sharing) {
    const std::array names{sharing.names[0].text(), sharing.names[1].text()};
    report_unlocked(
        command,
        {&rule::host_memory_shared,
         CL_SUCCESS,
         "uses one of two memory objects that share host memory",
         fmt::format("{} and {} were both created with CL_MEM_USE_HOST_PTR on the {} bytes at "
                     "{:#x}.\nCommands use both, and one of them writes",
                     names[0], names[1], sharing.bytes.span(), sharing.bytes.start),
         "create one buffer and take sub-buffers of it, or release one before you use the other",
         {{names[1] + " was created", sharing.created[1]},
          {names[0] + " was created", sharing.created[0]}}});
}

void follow_sharings(const Command& command, const Access& access, HostBuffer& buffer) {
    prune_sharings(buffer);
    for (const auto& sharing : buffer.sharings) {
        if (!access.area.shifted(buffer.area.start).overlaps(sharing->bytes)) continue;
        sharing->used[sharing->names[1] == buffer.mem.name ? 1 : 0] = true;
        sharing->written = sharing->written || access.writes == Use::yes;
        if (sharing->used[0] && sharing->used[1] && sharing->written &&
            !std::exchange(sharing->reported, true))
            report_shared(command, *sharing);
    }
}

void report_gone_storage(const Command& command, HostBuffer& buffer, std::string_view how) {
    if (std::exchange(buffer.reported_gone, true)) return;
    buffer.digest.reset();
    const std::string name = buffer.mem.label();
    report_unlocked(
        command,
        {&rule::host_memory_gone,
         CL_SUCCESS,
         fmt::format("uses {}, whose host memory {}", name, how),
         fmt::format("With CL_MEM_USE_HOST_PTR, the {} bytes at {:#x} are its storage for as long "
                     "as it exists",
                     buffer.area.span(), buffer.area.start),
         fmt::format("keep the memory until {} is released, or use CL_MEM_COPY_HOST_PTR", name),
         {{name + " was created", buffer.mem.created}, {"the memory was freed", buffer.freed}}});
}

void check_unchanged(const Command& command, HostBuffer& buffer) {
    const auto now = digest_of(buffer.area, most_digested_per_use);
    if (!now || std::exchange(buffer.digest, now) == now || change_expected(buffer.area)) return;
    const std::string name = buffer.mem.label();
    report_if_sure(
        command,
        {&rule::host_memory_changed,
         CL_SUCCESS,
         fmt::format("reads {}, whose host memory was changed without a map", name),
         fmt::format("With CL_MEM_USE_HOST_PTR a driver may cache the {} bytes at {:#x}, and then "
                     "misses the change",
                     buffer.area.span(), buffer.area.start),
         "change them between clEnqueueMapBuffer and clEnqueueUnmapMemObject, or before the "
         "object is created",
         {{name + " was created", buffer.mem.created}}});
}

void check_host_buffer(const Command& command, const Access& access) {
    auto* buffer = access.root->attached<HostBuffer>();
    if (buffer == nullptr || (!buffer->frame && !deep_checks)) return;
    const Word place = to_word(command.origin.site) * 31 + to_word(command.call);
    const bool unwinds =
        buffer->frame &&
        (std::atomic_ref(buffer->frame_seen_from).exchange(place) != place || deep_checks);
    const bool left = unwinds && Stack().has_left(*buffer->frame);
    if (!left && !deep_checks) return;

    const ModelLock lock;
    if (buffer->freed) {
        report_gone_storage(command, *buffer, "has been freed");
    } else if (left ||
               (buffer->interest && buffer->area.contiguous() &&
                first_poisoned(Area::between(buffer->area.start, buffer->area.start + 1)))) {
        report_gone_storage(command, *buffer, "is a local variable that is out of scope");
    } else if (buffer->digest && access.reads == Use::yes && command.kind != Command::Kind::map &&
               access.area.span() >= buffer->area.span()) {
        check_unchanged(command, *buffer);
    }
}

} // namespace

void host_buffer_created(Mem& mem, const Area& area) {
    const auto frame = Stack::may_hold(area.start) ? Stack().frame_of(area.start) : std::nullopt;
    const ModelLock lock;
    auto& buffer = mem.attach<HostBuffer>(mem, area);
    buffer.frame = frame;
    link_sharers(buffer);
    if (!deep_checks || is_shared_memory(*mem.context, area.start)) return;
    buffer.interest.emplace(area);
    take_digest(buffer);
}

[[gnu::noinline]] void check_host_buffers(const Command& command) {
    for (const Access& access : command.accesses) check_host_buffer(command, access);
}

[[gnu::noinline]] void follow_host_buffers(const Command& command) {
    for (const Access& access : command.accesses) {
        auto* buffer = access.root->attached<HostBuffer>();
        if (buffer == nullptr) continue;
        if (!buffer->sharings.empty() && (access.reads == Use::yes || access.writes == Use::yes))
            follow_sharings(command, access, *buffer);
        const Storage* storage = storage_of(access);
        if (command.kind == Command::Kind::map) buffer->digest.reset();
        if (command.kind == Command::Kind::unmap && storage != nullptr && storage->maps.empty())
            take_digest(*buffer);
    }
}

void check_release_of_host_buffer(const Mem& mem, const Invocation& call) {
    const auto* buffer = mem.attached<HostBuffer>();
    if (buffer == nullptr || !buffer->freed || buffer->reported_gone) return;
    report_unlocked(
        Command(call),
        {&rule::host_memory_freed_early,
         CL_SUCCESS,
         fmt::format("releases {} after its host memory was freed", mem.label()),
         fmt::format("With CL_MEM_USE_HOST_PTR, a driver may use the {} bytes at {:#x} until now",
                     buffer->area.span(), buffer->area.start),
         "release the object first, and free the memory afterwards",
         {{mem.label() + " was created", mem.created}, {"the memory was freed", buffer->freed}}});
}

void expect_change_of_buffers(const Area& area) {
    for (HostBuffer* buffer : host_buffers().overlapping(area)) {
        buffer->changes_expected = true;
        buffer->digest.reset();
    }
}

void note_freed_buffers(const Area& freed, Origin by) {
    for (HostBuffer* buffer : host_buffers().overlapping(freed)) {
        if (!buffer->interest) continue;
        buffer->freed = by;
        buffer->interest.reset();
        buffer->digest.reset();
    }
}

} // namespace clshim::hazards
