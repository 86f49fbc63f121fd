// The launcher's side of the log. A write for each line is slow, so a log file is made from a
// binary trace while the program runs. A log that has to be written call by call lacks the call in
// flight at a crash, which a small trace supplies.
#pragma once

#include "core/settings/settings.hpp"
#include "core/support/files.hpp"

namespace clshim::cli {

class Spool {
public:
    // Does nothing if there is no log. Throws Error.
    explicit Spool(const Settings& settings);
    Spool(const Spool&) = delete;
    ~Spool();

    // The settings for the program.
    Settings added_to(Settings settings) const;
    // Once the program has ended: completes the log, or says which calls a signal cut short.
    void finish(int wait_status);

private:
    void start_logger(const Settings& settings);

    std::string directory_;
    Descriptor logger_; // A socket. Each side tells the other that it is done by shutting it.
};

} // namespace clshim::cli
