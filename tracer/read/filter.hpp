// Which items of a trace the user asked for.
#pragma once

#include "tracer/format/patterns.hpp"
#include "tracer/read/names.hpp"

namespace clshim::read {

// As the user typed them. An item has to match one value of each that is given.
struct Choices {
    std::vector<std::string> calls;
    std::vector<std::string> pids;
    std::vector<std::string> ranks;
    std::vector<std::string> tids;
    std::vector<std::string> kernels;
    std::vector<std::string> objects;
    std::string from;
    std::string to;
    bool failed = false;
};

class Filter {
public:
    // Throws Error for a bad value.
    Filter(const Choices& choices, const Names& names);

    // It has to see each call, in order, to know which kernels have an object as an argument.
    bool takes_call(const Item& item);
    bool takes_command(const Item& item, const format::CommandNote& command);
    // One that belongs to no call.
    bool takes_finding(const Item& item) const;
    // By its process, thread and time alone.
    bool takes_time(const Item& item) const { return takes_place(item, item.tid, item.time_ns); }

private:
    bool takes_place(const Item& item, Word tid, std::uint64_t time_ns) const;
    bool takes_function(const api::Signature& signature);
    bool is_wanted_kernel(std::size_t process, Name name) const;
    bool is_wanted_object(Name name) const;
    bool concerns_wanted_object(const Item& item);

    const Names& names_;
    format::CallPatterns patterns_;
    bool has_patterns_;
    std::unordered_map<const api::Signature*, bool> verdicts_;
    std::vector<Word> pids_;
    std::vector<std::string> ranks_;
    std::vector<Word> tids_;
    std::vector<std::string> kernels_;
    std::vector<Name> objects_;
    std::uint64_t from_ns_ = 0;
    std::uint64_t to_ns_ = UINT64_MAX;
    bool failed_;
    // By process and kernel: the arguments that are a wanted object now.
    std::map<std::pair<std::size_t, Word>, std::set<Word>> bound_;
};

} // namespace clshim::read
