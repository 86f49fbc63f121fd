// What only shows once a call has returned.
#pragma once

#include "tracer/checks/verdict.hpp"

namespace clshim::checks {

// A clGet*Info function.
inline bool is_query(const api::Signature& signature) {
    return signature.param_name_param != api::no_param && signature.counted_param != api::no_param;
}

// For a query that succeeded.
void check_answer(Verdict& verdict);

// For a call that failed or that a rule refused. `below` are the stages after the checks.
[[gnu::cold]] void explain_outcome(Verdict& verdict, const Stage* below);

} // namespace clshim::checks
