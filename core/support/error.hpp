#pragma once

#include <stdexcept>
#include <system_error>

#include <fmt/core.h>

namespace clshim {

// Something that the user can put right. The text is shown as it is, after "clshim: error: ".
class Error : public std::runtime_error {
public:
    template <class... Args>
    explicit Error(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

inline std::string errno_text(int code = errno) { return std::generic_category().message(code); }

// clshim's own exit statuses; any other is the program's.
inline constexpr int exit_usage = 2;
inline constexpr int exit_strict = 3;

} // namespace clshim
