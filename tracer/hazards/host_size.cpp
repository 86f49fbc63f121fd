#include "tracer/hazards/host_size.hpp"

#include <fmt/core.h>

#include "core/model/registry.hpp"
#include "core/support/memory_probe.hpp"
#include "tracer/findings/findings.hpp"
#include "tracer/hazards/allocator.hpp"
#include "tracer/hazards/command.hpp"
#include "tracer/hazards/rules.hpp"
#include "tracer/hazards/stack.hpp"

namespace clshim::hazards {
namespace {

constexpr Word page_size = 4096;

// What unwinding found from one place in the program, so that a loop unwinds once. An entry that
// threads tear can only hide a finding.
struct KnownFrame {
    std::atomic<Word> key;
    std::atomic<Word> end;
};
constinit std::array<KnownFrame, 256> known_frames{};

struct Shortfall {
    std::string detail;
    std::string_view fix =
        "give the size in bytes, and allocate the host memory with that same number";
    bool gone = false;
};

std::optional<Shortfall> beyond_frame(const Invocation& call, const Area& area) {
    const Word key = (to_word(call.site) * 31 + to_word(&call)) * 31 + area.start / page_size;
    KnownFrame& known = known_frames[key * 0x9e3779b97f4a7c15 >> 56];
    constexpr auto relaxed = std::memory_order_relaxed;
    if (known.key.load(relaxed) == key && area.end <= known.end.load(relaxed)) return std::nullopt;
    const auto frame = Stack().frame_of(area.start);
    known.key.store(key, relaxed);
    known.end.store(frame ? frame->end : ~Word{0}, relaxed);
    if (!frame || area.end <= frame->end) return std::nullopt;
    return Shortfall{
        fmt::format("that is a local variable, and its stack frame ends after {} bytes",
                    frame->end - area.start),
        "if this is the address of a pointer or of a container, pass the data that it points to; "
        "otherwise correct the size"};
}

std::optional<Shortfall> beyond_block(const Block& block, const Area& area) {
    if (block.freed) {
        return Shortfall{"that memory has been freed or is out of scope",
                         "keep the memory until the call has finished with it", true};
    }
    const Word room = block.start + block.size - area.start;
    if (area.span() <= room) return std::nullopt;
    std::string detail =
        room == block.size
            ? fmt::format("the block there has only {}", room)
            : fmt::format("only {} of the {} bytes of the block there are left", room, block.size);
    if (area.span() % room == 0)
        detail += fmt::format(". One size may count elements of {} bytes", area.span() / room);
    return Shortfall{detail};
}

// By default only where a system call costs less than the transfer.
bool is_worth_probing(const Area& area) { return deep_checks || area.span() >= 4 * page_size; }

// By default only the ends.
bool pages_missing(const Area& area) {
    if (deep_checks && area.contiguous())
        return !pages_readable(from_word<void*>(area.start), area.span());
    return is_worth_probing(area) && !(pages_readable(from_word<void*>(area.end - 1), 1) &&
                                       pages_readable(from_word<void*>(area.start), 1));
}

std::optional<Shortfall> shortfall_of(const Invocation& call, const Area& area) {
    const auto block = deep_checks ? block_at(area.start) : std::nullopt;
    if (block) {
        if (auto found = beyond_block(*block, area)) return found;
    } else if (Stack::may_hold(area.start)) {
        if (auto found = beyond_frame(call, area)) return found;
    }
    if (!block && pages_missing(area)) return Shortfall{"part of that range is not mapped"};
    const Word poisoned = deep_checks && area.contiguous() ? first_poisoned(area) : 0;
    if (poisoned == 0) return std::nullopt;
    return Shortfall{
        fmt::format("AddressSanitizer allows only the first {}", poisoned - area.start)};
}

[[gnu::noinline]] bool examine(const Invocation& call, const Area& area) {
    const auto found = shortfall_of(call, area);
    if (!found || is_shared_memory(*call.subject->context, area.start) || unseen_calls_possible)
        return true;
    findings::report(
        call,
        {found->gone ? &rule::host_memory_gone : &rule::host_memory_too_small, CL_SUCCESS,
         found->gone ? "was given host memory that is gone"
                     : "was given less host memory than it uses",
         fmt::format("It uses {} bytes at {:#x}, but {}", area.span(), area.start, found->detail),
         std::string(found->fix)});
    return false;
}

} // namespace

bool check_host_area(const Invocation& call, const Area& area) {
    return (!is_worth_probing(area) && !Stack::may_hold(area.start)) || examine(call, area);
}

} // namespace clshim::hazards
