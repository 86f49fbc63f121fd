// The environment in which a program meets clshim.
#pragma once

#include <map>

#include "core/settings/settings.hpp"

namespace clshim::cli {

class Environment {
public:
    // This process's own, less what an outer clshim put there.
    Environment();

    void set(const std::string& name, std::string value) { variables_[name] = std::move(value); }
    void unset(const std::string& name) { variables_.erase(name); }
    std::string get(const std::string& name) const;
    // Puts the entry first in a colon-separated list.
    void prepend(const std::string& name, const std::string& entry);

    std::vector<std::string> entries() const;

private:
    void remove(const std::string& name, std::string_view part);

    std::map<std::string, std::string> variables_;
};

// For settings that prepare() has completed. It writes .icd files into the session's directory.
Environment environment_for(Settings settings);

} // namespace clshim::cli
