#include "tracer/checks/checks.hpp"

#include "tracer/checks/availability.hpp"
#include "tracer/checks/family.hpp"
#include "tracer/checks/handles.hpp"
#include "tracer/checks/outcomes.hpp"

namespace clshim::checks {
namespace {

// What to check in a function's calls, worked out once from its description.
struct Plan {
    Needs needs;
    HandlePlan handles;
    Check own = nullptr;
    bool is_query = false;
};

constinit std::array<Plan, api::call_id_limit> plans{};

void check_call(Invocation& call) {
    const Plan& plan = plans[index_of(call.signature.id)];
    Verdict verdict(call);
    if (check_availability(verdict, plan.needs) && check_handles(verdict, plan.handles) &&
        plan.own != nullptr)
        plan.own(verdict);

    const Stage* const below = call.next;
    if (verdict.refused && call.enforced()) {
        call.fail(verdict.code);
    } else {
        call.proceed();
    }

    if (verdict.refused || !call.succeeded()) return explain_outcome(verdict, below);
    if (plan.is_query) check_answer(verdict);
}

} // namespace

void install(Pipeline& pipeline, const Settings& /*settings*/) {
    CheckTable table;
    for (const Family* family : families) {
        if (family->add_checks != nullptr) family->add_checks(table);
    }
    for (const api::Signature* signature : api::signatures()) {
        plans[index_of(signature->id)] = {needs_of(*signature), plan_handles(*signature),
                                          table.by_call[index_of(signature->behaves_as)],
                                          is_query(*signature)};
    }
    pipeline.add_everywhere(check_call);
}

} // namespace clshim::checks
