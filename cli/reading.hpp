// What the verbs that read a trace share.
#pragma once

#include <chrono>

#include "cli/verb.hpp"
#include "tracer/read/listing.hpp"

namespace clshim::cli {

inline constexpr Option run_to_read{"run", option::both, option::text, "ID",
                                    "This run, rather than the newest"};
inline constexpr Option output_file{
    "output", option::both, option::path, "FILE", "Write to this file, not to stdout", false, 'o'};

// Adds the options that choose calls.
std::vector<const Option*> with_filters(std::vector<const Option*> options);
read::Choices choices_from(const Settings& settings);

std::string run_location(const Command& command);

// Says on stderr what the trace lacks. Returns the exit status: 1 if it is damaged.
int say_what_is_missing(const read::Run& run);

// The file that output_file names, or stdout. Throws Error.
read::Sink open_output(const Command& command);

// Shows on a terminal how far a long reading has got.
class ProgressLine {
public:
    ProgressLine(read::Run& run, bool wanted = true);
    ProgressLine(const ProgressLine&) = delete;
    ~ProgressLine();

private:
    read::Run& run_;
    std::chrono::steady_clock::time_point next_;
    bool shown_ = false;
};

} // namespace clshim::cli
