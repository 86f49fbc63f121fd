// Every option, once. The launcher's flags and the CLSHIM_* variables both come from this table.
#pragma once

#include <array>
#include <string_view>

namespace clshim {

struct Option {
    enum class Verbs : unsigned char { both, mock, trace, variable_only, internal };
    // The launcher makes paths absolute, since the program may change directory.
    enum class Value : unsigned char { flag, text, choice, path, name_or_path };

    std::string_view name;
    Verbs verbs;
    Value value;
    std::string_view
        placeholder; // For a choice, its values with | between; the first is the default.
    std::string_view help;
    bool repeatable = false;
    char letter = '\0';
};

namespace option {

using enum Option::Verbs;
using enum Option::Value;

inline constexpr Option output{
    "output", both, path, "DIR", "Record a binary trace in this directory", false, 'o'};
inline constexpr Option log{"log", both, path, "FILE",
                            "Write one readable line per call; - is stderr, off is none"};
inline constexpr Option check{"check", both, choice, "default|off|deep",
                              "Which mistakes to report; deep also watches host memory"};
inline constexpr Option findings{"findings", both, path, "FILE",
                                 "Also write the findings: .jsonl, .sarif, or .xml for JUnit"};
inline constexpr Option strict{"strict", both, flag, "",
                               "Exit with 3 after an error or a warning, or if no call was seen"};
inline constexpr Option suppress{
    "suppress", both, path, "FILE", "Silence findings by rule, call or source location", true};
inline constexpr Option debug_break{"break", both, flag, "",
                                    "Raise SIGTRAP at each error and warning, for a debugger"};
inline constexpr Option fail{"fail",
                             both,
                             text,
                             "CALL[:N][=ERROR]",
                             "Make the Nth such call fail; CALL may also be command or device",
                             true};
inline constexpr Option memory_limit{"memory-limit", both, text, "SIZE",
                                     "Fail allocations past this much device memory, such as 64M"};
inline constexpr Option driver{"driver",
                               both,
                               name_or_path,
                               "NAME|LIBRARY",
                               "The vendor's driver: pocl, nvidia, an .icd file, a library, or all",
                               true};
inline constexpr Option device{"device",
                               mock,
                               name_or_path,
                               "NAME|FILE",
                               "A device profile, or clinfo's output; see clshim devices",
                               true};
inline constexpr Option schedule{
    "schedule", mock, choice, "eager|late",
    "When commands run; late waits until the program flushes, waits or blocks"};
inline constexpr Option capture{"capture", trace, flag, "",
                                "Also record what kernels compute, for clshim mock --results"};
inline constexpr Option results{"results", mock, path, "TRACE",
                                "Kernels give the results that trace --capture recorded"};
inline constexpr Option via{"via", trace, choice, "preload|icd|layer",
                            "The way in; preload sees every kind of client"};
inline constexpr Option run{
    "run", both, text, "ID",
    "File the trace under this run id, to join several commands in one run"};
inline constexpr Option calls{"calls",
                              both,
                              text,
                              "PATTERN",
                              "Record only these functions, such as 'clEnqueue*' or '!clGet*'",
                              true};
inline constexpr Option max_size{"max-size", both, text, "SIZE",
                                 "Keep only the newest calls: this much a process, such as 100M"};
inline constexpr Option timing{"timing", both, flag, "",
                               "Record when each command ran on the device"};
inline constexpr Option clang{"clang", variable_only, text, "PROGRAM",
                              "The Clang that reads kernels"};

// The launcher tells the library these.
inline constexpr Option loader{"loader", internal, text, "LIBRARY", "The real OpenCL loader"};
inline constexpr Option session{"session", internal, text, "DIR",
                                "Where processes leave word for the launcher"};
inline constexpr Option spool{"spool", internal, text, "DIR", "Where the launcher reads traces"};

inline constexpr std::array all{
    &output,       &log,      &check,  &findings, &strict,  &suppress, &debug_break, &fail,
    &memory_limit, &driver,   &device, &schedule, &capture, &results,  &via,         &run,
    &calls,        &max_size, &timing, &spool,    &clang,   &loader,   &session,
};

} // namespace option
} // namespace clshim
