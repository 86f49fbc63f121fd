// The values of --fail and --memory-limit.
#pragma once

#include <optional>

#include "core/api/description.hpp"
#include "core/settings/settings.hpp"

namespace clshim::faults {

struct Fault {
    enum class Target : std::uint8_t {
        call,
        command, // One that has an event, which then reports the error.
        device,  // Lost as a command is enqueued.
        survey,  // Nothing fails: clshim sweep wants to know the call sites.
    };

    std::string text;
    Target target = Target::call;
    const api::Signature* function = nullptr;
    std::string site; // Such as "app+0x12ab"; empty for any.
    std::size_t occurrence = 1;
    bool onwards = false;
    cl_int code = CL_OUT_OF_RESOURCES;
};

inline constexpr std::string_view survey_fault = "survey";
// In the launcher's directory: a file of call sites, and the word that a fault was injected.
inline constexpr std::string_view surveyed_sites = "sites";
inline constexpr std::string_view injected_word = "injected";

// These throw Error.
Fault parse_fault(std::string_view text);
std::optional<std::size_t> memory_limit(const Settings& settings);

} // namespace clshim::faults
