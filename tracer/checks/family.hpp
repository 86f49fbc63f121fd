// Rules come in families, one to a file.
#pragma once

#include "core/pipeline/pipeline.hpp"
#include "tracer/checks/verdict.hpp"

namespace clshim::checks {

// It runs only once the call's handles are known and its lists of handles are sound.
using Check = bool (*)(Verdict& verdict);

// For each function, the one check of its own.
struct CheckTable {
    // Each is a `bool check(const api::SomeCall&, Verdict&)`.
    template <auto... checks>
    void add() {
        ((by_call[index_of(CallOf<checks>::id)] =
              [](Verdict& v) { return checks(v.call.as<CallOf<checks>>(), v); }),
         ...);
    }

    std::array<Check, api::call_id_limit> by_call{};
};

struct Family {
    std::string_view title;
    std::span<const Rule* const> rules;
    void (*add_checks)(CheckTable& table) = nullptr;
};

extern const Family handle_family, availability_family, property_family, platform_family,
    queue_family, buffer_family, transfer_family, image_family, image_transfer_family,
    sampler_family, svm_family, program_family, kernel_family, argument_family, launch_family,
    event_family, outcome_family;

inline constexpr std::array families{
    &handle_family, &availability_family, &property_family, &platform_family,       &queue_family,
    &buffer_family, &transfer_family,     &image_family,    &image_transfer_family, &sampler_family,
    &svm_family,    &program_family,      &kernel_family,   &argument_family,       &launch_family,
    &event_family,  &outcome_family};

} // namespace clshim::checks
