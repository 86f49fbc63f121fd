// The findings of a run, in a file that all of its processes share. Each finding is there once,
// with a counter that the processes map, so a repeat costs no system call and survives a crash.
#pragma once

#include <atomic>
#include <unordered_map>

#include "core/support/files.hpp"
#include "tracer/findings/entry.hpp"

namespace clshim::findings {

using Counter = std::atomic<std::uint64_t>;

// Failures throw Error.
class Ledger {
public:
    // The ledger of any other run at that path is replaced.
    Ledger(std::string path, std::string_view run);

    // Keeps other processes out while the result lives, and takes in what they have added.
    Descriptor lock();
    // Adds the entry, or its count if it is there already. The counter is never unmapped.
    Counter& add(const Descriptor& locked, const Entry& entry);
    // With their present counts.
    std::vector<Entry> entries(const Descriptor& locked) const;
    std::size_t size() const { return records_.size(); }

private:
    struct Record {
        Entry entry;
        std::size_t position;
    };

    void read_new_records(int fd);
    void remember(Entry entry, std::size_t text_size);

    std::string path_;
    std::string header_;
    std::uint64_t inode_ = 0;
    std::size_t end_ = 0;
    std::vector<Record> records_;
    std::unordered_map<std::string, std::size_t> positions_; // By key.
};

// The one that a launcher sums up, in the directory that it gives its processes.
Ledger session_ledger(const std::string& directory);
std::vector<Entry> session_entries(const std::string& directory);

} // namespace clshim::findings
