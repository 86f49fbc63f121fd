#pragma once

#include "core/settings/settings.hpp"
#include "core/support/error.hpp"

namespace clshim::results {

// Throws Error for what --capture or --results does not go with.
inline void check_options(const Settings& settings) {
    if (settings.has(option::capture) && !settings.has(option::output))
        throw Error("--capture needs a directory to record in: add -o DIR");
    if (settings.has(option::capture) &&
        (settings.has(option::device) || settings.has(option::results)))
        throw Error("--capture records a real driver, so it does not go with the mock");
    for (const Option* other : {&option::device, &option::driver}) {
        if (settings.has(option::results) && settings.has(*other))
            throw Error("--results makes the mock the captured device, so leave out --{}",
                        other->name);
    }
}

} // namespace clshim::results
