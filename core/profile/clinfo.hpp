// Reads the output of clinfo, as people paste it.
#pragma once

#include <optional>
#include <span>

#include "core/api/description.hpp"
#include "core/profile/draft.hpp"

namespace clshim::profile {

// At least one device, or Error.
std::vector<Draft> read_clinfo(std::string_view text, const std::string& file);

// A value in clinfo's wording.
struct Reading {
    std::string text;
    std::size_t line;
};
using Readings = std::map<cl_uint, Reading>;

// These give each device's readings, together with its platform's.
std::vector<Readings> read_clinfo_json(std::string_view text, std::size_t start,
                                       const std::string& file);
std::vector<Readings> read_clinfo_lines(std::string_view text, const std::string& file);
// For a reading that a short input could otherwise multiply.
void check_length(cl_uint query, const Reading& reading, const std::string& file);
// Starts a platform or a device with these readings. Refuses more than any machine has.
void add_listed(std::vector<Readings>& listed, const Readings& start, const std::string& file);

// The query that --raw and --json give this name to, or 0 if a profile has no use for it.
cl_uint query_named(std::string_view name);
// The reading in a profile file's wording; nothing if it is an error or has no value.
std::optional<std::string> profile_wording(const api::Query& query, std::string_view text);
// Domain, bus, device and function of "PCI-E, 0000:2d:00.0" or "PCI[ B#4, D#0, F#0 ]".
std::optional<std::array<cl_uint, 4>> pci_address(std::string_view text);

} // namespace clshim::profile
