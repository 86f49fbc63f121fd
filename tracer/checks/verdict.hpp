// What rules are written with. A check returns whether checking goes on, so checks chain with &&,
// and each may count on those before it.
#pragma once

#include <fmt/core.h>

#include "core/pipeline/invocation.hpp"
#include "tracer/findings/finding.hpp"

namespace clshim::checks {

using findings::Severity;

struct Rule : findings::Rule {
    // `codes` has ", " between names. The first is the rule's code unless a charge gives another.
    constexpr Rule(std::string_view name, std::string_view codes, std::string_view headline,
                   std::string_view text, Severity how_bad = Severity::error)
        : findings::Rule{name, how_bad, codes, text}, what(headline) {}

    std::string_view what;
};

// A broken rule, and the earlier call that had a part in it.
struct Charge {
    // NOLINTNEXTLINE(google-explicit-constructor)
    Charge(const Rule& broken, cl_int own_code = CL_SUCCESS) : rule(&broken), code(own_code) {}

    // As in "buffer#1" "was released".
    Charge& after(const Object* who, std::string_view did, Origin where) {
        object = who;
        deed = did;
        origin = where;
        return *this;
    }
    Charge& on(const Object& culprit) { return after(&culprit, "was created", culprit.created); }

    const Rule* rule;
    cl_int code;
    const Object* object = nullptr;
    std::string_view deed;
    Origin origin;
};

// What the rules have made of one call so far.
class Verdict {
public:
    explicit Verdict(Invocation& of) : call(of) {}

    // Reports the charge; both texts take the same arguments. Checking goes on only after a
    // warning, a note or a rule that the profile tolerates.
    template <class... Args>
    [[gnu::cold, gnu::noinline]] bool
    refuse(const Charge& charge, fmt::format_string<const Args&...> detail,
           fmt::format_string<const Args&...> fix, const Args&... args) {
        return deliver(charge, detail, fix, fmt::make_format_args(args...));
    }
    // Fails the call with no finding: asking whether something is there is no mistake.
    bool decline(cl_int status) {
        refused = true;
        code = status;
        return false;
    }
    // A pointer parameter that must not be NULL.
    template <class Pointer>
    bool given(Pointer pointer, std::string_view name) {
        return pointer != nullptr || refuse_null(name);
    }
    // Whether values outside the core API are mistakes. A vendor may give them a meaning.
    bool core_only() const { return call.enforced(); }

    Invocation& call;
    bool refused = false;
    bool printed = false; // The refusal, that is.
    cl_int code = CL_SUCCESS;

private:
    bool deliver(const Charge& charge, fmt::string_view detail, fmt::string_view fix,
                 fmt::format_args args);
    [[gnu::cold]] bool refuse_null(std::string_view name);
};

extern const Rule pointer_null;

} // namespace clshim::checks
