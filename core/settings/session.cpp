#include "core/settings/session.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>

namespace clshim::session {
namespace {

constexpr std::string_view incomplete = "incomplete";
constinit std::atomic<bool> incomplete_here = false;

std::string path_of_word(const Settings& settings, std::string_view word) {
    return settings.value(option::session).append("/").append(word);
}

} // namespace

bool leave_word(const Settings& settings, std::string_view word) {
    // It needs no descriptor, of which the program may have used the last.
    return !settings.has(option::session) ||
           mknod(path_of_word(settings, word).c_str(), S_IFREG | S_IRUSR, 0) == 0 ||
           errno != EEXIST;
}

bool has_word(const Settings& settings, std::string_view word) {
    return access(path_of_word(settings, word).c_str(), F_OK) == 0;
}

void mark_incomplete(const Settings& settings) {
    incomplete_here = true;
    leave_word(settings, incomplete);
}

bool is_incomplete(const Settings& settings) {
    return incomplete_here || (settings.has(option::session) && has_word(settings, incomplete));
}

} // namespace clshim::session
