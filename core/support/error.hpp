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

// Unlike a bad setting, it is no reason to stop the user's program.
class NoSpace : public Error {
    using Error::Error;
};

// Throws "cannot ACTION: REASON", as NoSpace for a full disk, a quota or a file-size limit.
[[noreturn]] inline void fail_to(const std::string& action, int reason) {
    if (reason == ENOSPC || reason == EDQUOT || reason == EFBIG)
        throw NoSpace("cannot {}: {}", action, errno_text(reason));
    throw Error("cannot {}: {}", action, errno_text(reason));
}

// clshim's own exit statuses; any other is the program's.
inline constexpr int exit_usage = 2;
inline constexpr int exit_strict = 3;

} // namespace clshim
