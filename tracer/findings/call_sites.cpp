#include "tracer/findings/call_sites.hpp"

#include <unwind.h>

#include "tracer/findings/known_steps.hpp"
#include "tracer/findings/modules.hpp"

namespace clshim::findings {
namespace {

// Each slot is a site, with the top bit set for a wrapper's. A site may be in either of a pair.
constexpr Word wrapper_mark = Word{1} << 63;
constexpr int site_slot_bits = 11;
constinit std::array<std::atomic<Word>, 1U << site_slot_bits> classified_sites{};

std::size_t slot_of_site(Word site) { return site * 0x9E3779B97F4A7C15 >> (64 - site_slot_bits); }

bool is_wrapper_site(const void* address) {
    const Word site = to_word(address);
    auto& first = classified_sites[slot_of_site(site)];
    auto& second = classified_sites[slot_of_site(site) ^ 1];
    for (const Word known : {first.load(), second.load()}) {
        if ((known & ~wrapper_mark) == site) return known != site;
    }
    const CodeModule* module = code_module(address);
    const bool wrapper = module != nullptr && module->in_wrapper(address);
    second = first.exchange(wrapper ? site | wrapper_mark : site);
    return wrapper;
}

constinit KnownSteps known_steps;

struct StackWalk {
    const void* site;
    KnownSteps::Position last{}; // Without a slot, nothing is remembered.
    bool reached = false;
};

[[gnu::no_sanitize_address]] void remember_step(StackWalk& walk, _Unwind_Context* frame) {
    const Word address = _Unwind_GetIP(frame);
    const Word* slot = from_word<const Word*>(_Unwind_GetCFA(frame)) - 1;
    // Not every processor keeps it at the top of the frame.
    const bool is_there = walk.last.slot != nullptr && *slot == address;
    if (is_there) known_steps.add(walk.last, {address, slot});
    walk.last = {address, is_there ? slot : nullptr};
}

_Unwind_Reason_Code visit_frame(_Unwind_Context* frame, void* data) {
    auto& walk = *static_cast<StackWalk*>(data);
    const auto* address = from_word<const void*>(_Unwind_GetIP(frame));
    if (address == nullptr) return _URC_NO_REASON;
    if (!walk.reached) {
        walk.reached = address == walk.site;
        return _URC_NO_REASON;
    }
    remember_step(walk, frame);
    if (is_wrapper_site(address)) return _URC_NO_REASON;
    walk.site = address;
    return _URC_END_OF_STACK;
}

const void* unwind_to_user(StackWalk walk) {
    _Unwind_Backtrace(visit_frame, &walk);
    return walk.site;
}

[[gnu::noinline]] const void* find_users_site(const Invocation& call) {
    if (!is_wrapper_site(call.site)) return call.site;
    // Each function's entry point has a frame of its own size.
    const KnownSteps::Position start{to_word(call.site) ^ to_word(&call.signature),
                                     static_cast<const Word*>(__builtin_frame_address(0))};
    for (auto at = known_steps.take(start); at; at = known_steps.take(*at)) {
        if (!is_wrapper_site(from_word<const void*>(at->key)))
            return from_word<const void*>(at->key);
    }
    return unwind_to_user({call.site, start});
}

void use_users_site(Invocation& call) {
    const Word site = to_word(call.site);
    if (classified_sites[slot_of_site(site)].load(std::memory_order_relaxed) != site)
        call.site = find_users_site(call);
    call.proceed();
}

} // namespace

const void* users_site(const void* site) {
    return is_wrapper_site(site) ? unwind_to_user({site}) : site;
}

void follow_call_sites(Pipeline& pipeline, bool of_all_calls) {
    const auto wanted = [=](const api::Signature& each) {
        const bool leaves_no_mark =
            each.name.starts_with("clGet") || each.name.starts_with("clRetain");
        return each.role != api::Role::callback && (of_all_calls || !leaves_no_mark);
    };
    pipeline.add_where(wanted, use_users_site);
}

} // namespace clshim::findings
