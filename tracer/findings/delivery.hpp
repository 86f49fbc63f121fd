// Where a process's findings go: stderr, the trace, the launcher and the findings file.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "tracer/findings/findings_file.hpp"
#include "tracer/findings/suppressions.hpp"

namespace clshim::findings {

struct Report {
    Origin origin;
    const Violation& violation;
    std::size_t count = 1;
    bool fails = false; // clshim is about to fail the call, which a vendor's driver may not.
    bool quiet = false; // Stored and not printed.

    Severity severity() const;
    // Without its places.
    Entry entry() const;
};

// Again at each doubling of its count, and at exit, so that a crash leaves about the right one.
void note_in_trace(const Entry& entry);

// For one thread at a time.
class Delivery {
public:
    // Throws Error.
    explicit Delivery(const Settings& settings);

    // Whether it was printed.
    bool deliver(const Report& report);
    // Looks up the places of many reports at once, which is quicker than one by one.
    void prepare(std::span<const Report> reports);
    // This process's, with their counts.
    std::vector<Entry> entries() const;
    void forget();
    void refresh_file();

private:
    struct Tally {
        Entry entry;
        std::vector<Counter*> shared;
    };

    void store(Tally& tally, bool quiet);
    void count_again(Tally& tally, std::size_t count);

    const Settings& settings_;
    Suppressions suppressions_;
    std::optional<Ledger> session_;
    std::optional<FindingsFile> file_;
    std::map<const void*, Place> places_;
    std::deque<Tally> tallies_;
    std::map<std::tuple<const Rule*, Severity, const void*, const void*>, Tally*> by_site_;
    std::map<std::string, Tally*> by_key_; // An inlined or unrolled call has many sites.
};

} // namespace clshim::findings
