// The objects that a run holds, and the device memory that they take.
#pragma once

#include <unordered_set>

#include "tracer/report/functions.hpp"
#include "tracer/report/sites.hpp"

namespace clshim::report {

class Lifetimes {
public:
    explicit Lifetimes(Sites& sites) : sites_(sites) {}

    // For a call that has succeeded.
    void take_call(const read::Item& item, const Function& function);
    void take_object_note(const read::Item& item);

    std::uint64_t bytes_held() const { return bytes_held_; }
    std::uint64_t bytes_held(std::size_t process) const;
    std::uint64_t peak_bytes() const { return peak_bytes_; }
    std::uint64_t peak_bytes(std::size_t process) const;
    // 0 if it is not known.
    Word element_size(std::size_t process, Name image) const;

    struct Tally {
        std::uint64_t count = 0;
        std::uint64_t amount = 0;
    };
    // By where they were made and what they are. The amount is in bytes.
    std::map<std::pair<Site, std::string_view>, Tally> leaks() const;
    // Objects that were made again, just like one that the same call had made and that had been
    // released. The amount is the time that this took.
    const std::map<std::pair<Site, std::string_view>, Tally>& remade() const { return remade_; }

private:
    struct Held {
        Site site;
        std::uint32_t references = 1;
        std::uint32_t children = 0; // A sub-buffer or an image keeps its buffer's memory.
        std::uint32_t element_size = 0;
        Word parent = 0;
        std::uint64_t bytes = 0;
        Word likeness = 0; // 0 for what cannot be used again.
    };
    // Programs leak events by the million, so each takes only its site, plus one.
    struct EventPage {
        std::array<Site, 256> sites{};
        std::size_t live = 0;
    };
    struct Process {
        std::unordered_map<Word, Held> objects;
        std::unordered_map<Word, Held> allocations; // By address.
        std::unordered_map<Word, EventPage> events;
        std::unordered_map<Word, std::uint64_t> further_event_references;
        std::unordered_set<Word> released_likenesses;
        std::uint64_t bytes = 0;
        std::uint64_t peak_bytes = 0;
    };

    Process& process_of(const read::Item& item);
    void create(const read::Item& item, const Function& function, Name name);
    void retain(Process& process, Name name);
    void release(Process& process, Name name);
    static void release_event(Process& process, Name name);
    void free_allocation(Process& process, Word address);
    void resize(Process& process, Held& held, std::uint64_t bytes);

    Sites& sites_;
    std::deque<Process> processes_;
    std::uint64_t bytes_held_ = 0;
    std::uint64_t peak_bytes_ = 0;
    std::map<std::pair<Site, std::string_view>, Tally> remade_;
};

} // namespace clshim::report
