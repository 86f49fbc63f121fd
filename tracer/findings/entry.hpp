// A finding as users get it: complete in itself, and with no address of any process in it.
#pragma once

#include <string>
#include <vector>

#include "tracer/findings/finding.hpp"
#include "tracer/findings/place.hpp"

namespace clshim::findings {

struct RelatedCall {
    std::string role;
    std::string call;
    Place place;
};

struct Entry {
    std::string rule;
    Severity severity = Severity::error;
    std::string call;
    std::string status;   // The name of the code that the specification gives; CL_SUCCESS for none.
    std::string headline; // It begins with the call's name.
    std::string detail;   // Whole sentences.
    std::string fix;
    Place place;
    std::vector<RelatedCall> related;
    std::size_t count = 1;
    std::string explanation; // The rule's.
    bool suppressed = false;

    // Entries with one key are repeats of each other.
    std::string key() const;
    bool fails_strict() const { return severity != Severity::note && !suppressed; }
    std::string message() const;
    // As it is printed after "clshim: SEVERITY: ".
    std::string text() const;
};

std::string_view severity_name(Severity severity);

} // namespace clshim::findings
