#include "tracer/record/destination.hpp"

#include <unistd.h>

#include "core/support/error.hpp"
#include "core/support/text.hpp"
#include "tracer/record/run_id.hpp"

namespace clshim::record {
namespace {

constexpr std::size_t smallest_limit = 256 << 10;

bool spool_has(const Settings& settings, std::string_view name) {
    return settings.has(option::spool) &&
           access(settings.value(option::spool).append(name).c_str(), W_OK) == 0;
}

} // namespace

std::size_t max_size(const Settings& settings) {
    if (!settings.has(option::max_size)) return 0;
    const std::string text = settings.value(option::max_size);
    char* rest = nullptr;
    double size = std::strtod(text.c_str(), &rest);
    std::string unit = lowercase(trim(rest));
    if (const auto power = std::string_view("kmgt").find(unit[0]); power != unit.npos) {
        size *= static_cast<double>(std::size_t{1} << 10 * (power + 1));
        unit.erase(0, 1);
    }
    if ((!unit.empty() && unit != "b" && unit != "ib") || !(size >= smallest_limit && size < 1e18))
        throw Error("--max-size is '{}', but must be a size of 256K or more, such as 100M", text);
    return static_cast<std::size_t>(size);
}

bool launcher_writes_log(const Settings& settings) { return spool_has(settings, spool_is_logged); }

Storage storage_for(const Settings& settings) {
    const std::string spool = spool_has(settings, "") ? settings.value(option::spool) : "";
    // Unless it writes the log, the launcher wants only the calls in flight at a crash.
    if (!settings.has(option::output))
        return {spool, "", launcher_writes_log(settings) ? 0 : smallest_limit};
    return {run_directory(settings), spool, max_size(settings)};
}

} // namespace clshim::record
