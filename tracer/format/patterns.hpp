// Choosing functions by patterns such as clEnqueue* and !clGet*Info.
#pragma once

#include <string>
#include <vector>

namespace clshim::format {

class CallPatterns {
public:
    // Each may hold several, with commas between. Throws Error for one that matches no function.
    explicit CallPatterns(const std::vector<std::string>& patterns);

    // A name is chosen if it matches no pattern that starts with !, and one of the others, if any.
    bool choose(std::string_view name) const;

private:
    std::vector<std::string> wanted_;
    std::vector<std::string> unwanted_;
};

} // namespace clshim::format
