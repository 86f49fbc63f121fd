// A profile while it is being read, with the place that each value came from.
#pragma once

#include "core/profile/profile.hpp"

namespace clshim::profile {

struct Line {
    std::size_t number;
    std::string_view text;
};

std::vector<Line> lines_of(std::string_view text);
// Throws Error with the file, the line unless it is 0, and the cause.
[[noreturn]] void refuse(std::string_view file, std::size_t line, std::string_view cause);

class Draft {
public:
    Profile profile;
    std::string file;
    // The line of each value that this file gives. Any other is inherited, or a default.
    std::map<cl_uint, std::size_t> lines;
    // The device as it was before this file changed it; empty unless the file extends another.
    Answers inherited;

    bool has(cl_uint query) const { return answers(query).contains(query); }
    bool stated(cl_uint query) const { return lines.contains(query); }
    // These give nothing, or 0, where there is no answer.
    std::string_view bytes(cl_uint query) const;
    std::string_view text(cl_uint query) const;
    cl_ulong number(cl_uint query) const;
    std::vector<std::string_view> extensions() const;
    bool has_extension(std::string_view extension) const;
    // What a version string such as "OpenCL 1.2 CUDA" says; 0 if it has another form.
    cl_version version_in(cl_uint query) const;
    cl_version api_version() const { return version_in(CL_DEVICE_VERSION); }

    void set_bytes(cl_uint query, std::string bytes);
    void set(cl_uint query, std::string_view text);
    // Marks the value as one that the source did not give.
    void assume(cl_uint query, std::string_view text);
    // Sets a number to 0, or a list to nothing.
    void clear(cl_uint query);
    void erase(cl_uint query);
    // Adds to or takes from a list or a set of bits.
    void add_items(cl_uint query, std::string_view items);
    void remove_items(cl_uint query, std::string_view items);

    // Takes a value from a line of this file.
    void state(cl_uint query, std::string_view text, std::size_t line);
    // Blames the later line of the two queries that this file states.
    [[noreturn]] void refuse(cl_uint query, std::string_view cause, cl_uint other = 0) const;

private:
    const Answers& answers(cl_uint query) const;
    Answers& answers(cl_uint query);
};

} // namespace clshim::profile
