// Call sites, numbered, and the same in all processes of one program.
#pragma once

#include <deque>

#include "tracer/findings/place.hpp"
#include "tracer/read/names.hpp"

namespace clshim::report {

using Site = std::uint32_t;

class Sites {
public:
    void learn_module(const read::Item& note);
    Site site_of(const read::Item& call);

    std::string_view function(Site site) const { return sites_[site].function; }
    // "upload (sort.cpp:41)" for each. It runs a child process, so give it all at once.
    std::vector<std::string> places(const std::vector<Site>& sites);

private:
    struct Module {
        Word size;
        Word bias;
        std::string path;
    };
    struct Process {
        std::map<Word, Module> modules; // By start.
        std::unordered_map<Word, Site> known;
    };
    struct Known {
        std::string_view function;
        findings::Place place;
        std::uint64_t recorded_at_ns;
    };
    Process& process_of(const read::Item& item);

    std::deque<Process> processes_;
    std::map<std::tuple<std::string, Word, std::string_view>, Site> numbers_;
    std::deque<Known> sites_;
};

} // namespace clshim::report
