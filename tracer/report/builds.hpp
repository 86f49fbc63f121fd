// Builds, grouped by what was built and how.
#pragma once

#include "tracer/report/report.hpp"
#include "tracer/report/sites.hpp"

namespace clshim::report {

class Builds {
public:
    struct Group {
        std::string program; // The first of them.
        std::string options;
        std::uint64_t size;
        Site site;
        std::uint64_t count = 0;
        std::uint64_t failures = 0;
        std::uint64_t total_ns = 0;
        std::string log{};
        // Of what the same process had built already, for the same devices.
        std::uint64_t repeats = 0;
        std::uint64_t repeats_ns = 0;
    };

    void take_creation(const read::Item& item);
    void take_build(const read::Item& item, Site site);
    void take_log(const read::Item& note);

    const std::vector<Group>& groups() const { return groups_; }

private:
    using Key = std::pair<std::size_t, Word>; // A process and a name's code, or a hash.
    struct Program {
        Word hash = 0;
        std::uint64_t size = 0;
        Word devices = 0;
        std::size_t group = SIZE_MAX;
    };

    std::map<Key, Word> context_devices_;
    std::map<Key, Program> programs_;
    std::set<Key> built_;
    std::unordered_map<Word, std::size_t> group_numbers_;
    std::vector<Group> groups_;
};

} // namespace clshim::report
