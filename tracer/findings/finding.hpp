// What a check has to say.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/model/object.hpp"

namespace clshim::findings {

enum class Severity : std::uint8_t { note, warning, error };

struct Rule {
    std::string_view id; // Stable: users suppress and look up rules by it.
    Severity severity;
    std::string_view status;      // The names of the codes that it gives, if any.
    std::string_view explanation; // For clshim explain and the reference page.
};

// Another call that had a part in the mistake.
struct Related {
    std::string role; // Such as "buffer#1 was released"; the call and its place are added.
    Origin origin;
};

struct Violation {
    const Rule* rule;
    // What the specification has the call return. CL_SUCCESS for a mistake that fails no call.
    cl_int code;
    std::string what;   // Goes after the function's name: "was given a host_ptr that ...".
    std::string detail; // The actual values against the limit, with no final stop.
    std::string fix;
    std::vector<Related> related;
    bool tolerated = false; // The profile's real driver lets it through: a warning, and no failure.
};

} // namespace clshim::findings
