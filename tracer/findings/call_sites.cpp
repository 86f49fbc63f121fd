#include "tracer/findings/call_sites.hpp"

#include <unwind.h>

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

struct StackWalk {
    const void* site;
    bool reached = false;
};

_Unwind_Reason_Code visit_frame(_Unwind_Context* frame, void* data) {
    auto& walk = *static_cast<StackWalk*>(data);
    const auto* address = from_word<const void*>(_Unwind_GetIP(frame));
    walk.reached = walk.reached || address == walk.site;
    if (!walk.reached || address == nullptr || is_wrapper_site(address)) return _URC_NO_REASON;
    walk.site = address;
    return _URC_END_OF_STACK;
}

[[gnu::noinline]] const void* unwind_to_user(const void* site) {
    StackWalk walk{site};
    if (is_wrapper_site(site)) _Unwind_Backtrace(visit_frame, &walk);
    return walk.site;
}

void use_users_site(Invocation& call) {
    call.site = users_site(call.site);
    call.proceed();
}

} // namespace

const void* users_site(const void* site) {
    const Word known =
        classified_sites[slot_of_site(to_word(site))].load(std::memory_order_relaxed);
    return known == to_word(site) ? site : unwind_to_user(site);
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
