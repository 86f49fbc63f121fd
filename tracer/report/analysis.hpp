// One pass over a run, which adds everything up.
#pragma once

#include "tracer/report/builds.hpp"
#include "tracer/report/lifetimes.hpp"
#include "tracer/report/statistics.hpp"

namespace clshim::report {

struct Analysis {
    struct Calls {
        std::string_view name;
        Durations durations;
        std::uint64_t failures = 0;
        std::uint64_t unfinished = 0;

        // Of transfers.
        std::uint64_t transfers = 0;
        std::uint64_t bytes = 0;
        Lifetimes::Tally blocking; // The count is of bytes, and the amount is the time they took.
        Lifetimes::Tally timed;
    };
    struct Launches {
        std::uint64_t count = 0;
        Durations device;
    };
    struct Process {
        std::uint64_t calls = 0;
        std::uint64_t calls_ns = 0;
        std::uint64_t device_ns = 0;
        std::set<std::string> devices;

        // The latest commands, as far as they are one launch and then a clFinish.
        enum class After : std::uint8_t { other, launch, launches, finish } after = After::other;
        Name queue;
        Site finish_site = 0;
        std::uint64_t finish_ns = 0;
    };
    struct Failures {
        std::uint64_t count = 0;
        std::uint64_t first_ns = 0;
    };

    void take(const read::Item& item);

    Sites sites;
    read::Names names;
    Lifetimes lifetimes{sites};
    Builds builds;
    History history;

    std::vector<Calls> calls = std::vector<Calls>(format::max_call_id);
    std::unordered_map<std::string_view, Launches> kernels;
    std::vector<Process> processes;
    std::map<std::pair<Site, std::optional<cl_int>>, Failures> failures; // None: never returned.
    std::map<std::string, std::uint64_t> injected;
    std::map<Site, Lifetimes::Tally> needless_finishes;
    std::map<std::pair<std::string, std::size_t>, read::Finding> findings; // By key and process.
    std::uint64_t end_ns = 0;
    bool timed = false;

private:
    void take_call(const read::Item& item);
    void take_note(const read::Item& item);
    void take_command(const read::Item& item, const format::CommandNote& command);
    void take_transfer(const read::Item& item, const Function& function);
    void follow_finishes(const read::Item& item, Function::Does does);
    Launches& launches_of(std::size_t process, Name kernel);

    Functions functions_;
};

} // namespace clshim::report
