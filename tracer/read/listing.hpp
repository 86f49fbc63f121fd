// A trace as lines: for clshim show, and for the log that a launcher writes.
#pragma once

#include <functional>

#include "tracer/format/values.hpp"
#include "tracer/read/filter.hpp"
#include "tracer/read/finding.hpp"
#include "tracer/read/run.hpp"

namespace clshim::read {

struct Layout {
    format::Style style;
    bool times = false;  // Text begins with the time since the run began.
    bool origins = true; // And with the process and thread, if there are several.
    bool calls = true;
    bool commands = true; // As the device ran them.
    bool findings = true;
};

class Listing {
public:
    // Throws Error for a bad choice.
    Listing(const Run& run, const Choices& choices, Layout layout);

    // Adds the item's lines, if it is wanted.
    void add(format::Line& line, const Item& item);
    Layout& layout() { return layout_; }

private:
    void begin_line(format::Line& line, const Item& item, Word tid, std::uint64_t time_ns) const;
    void add_call(format::Line& line, const Item& item) const;
    void add_command(format::Line& line, const Item& item,
                     const format::CommandNote& command) const;
    std::optional<Finding> new_finding(const Item& item, std::string_view note) const;
    void add_finding(format::Line& line, const Finding& finding) const;
    void add_json_remarks(format::Line& line, const Item& item) const;
    void add_json_call(format::Line& line, const Item& item) const;
    void add_json_command(format::Line& line, const Item& item,
                          const format::CommandNote& command) const;

    const Run& run_;
    Layout layout_;
    Names names_;
    Filter filter_;
    std::set<std::pair<std::size_t, std::string>> findings_seen_;
};

using Sink = std::function<void(std::string_view)>;

// Hands the text on once there is enough of it.
inline void spill(format::Line& line, const Sink& sink, std::size_t enough = 1 << 16) {
    if (line.view().size() < enough) return;
    sink(line.view());
    line.clear();
}

// Lists what there is now.
void list(Run& run, Listing& listing, const Sink& sink);

} // namespace clshim::read
