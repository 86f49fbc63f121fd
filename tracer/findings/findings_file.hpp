// The file that --findings names. It is whole and valid after every finding.
#pragma once

#include "core/settings/settings.hpp"
#include "tracer/findings/formats.hpp"
#include "tracer/findings/ledger.hpp"

namespace clshim::findings {

// Failures throw Error.
class FindingsFile {
public:
    explicit FindingsFile(const Settings& settings);

    // Leaves only what this run has found: nothing, in its first process.
    void begin();
    Counter& add(const Entry& entry);
    // Brings the counts up to date.
    void refresh();
    // Whether a refresh is so quick that it can be done while the program runs.
    bool is_short() const;
    // For when no process of the run is left.
    void remove_ledger() const;

private:
    void rewrite(const Descriptor& locked) const;
    bool append(const Entry& entry) const;

    std::string path_;
    const Format& format_;
    std::string ledger_path_;
    Ledger ledger_;
};

} // namespace clshim::findings
