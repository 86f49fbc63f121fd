#include "core/support/files.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>

#include "core/support/error.hpp"
#include "core/support/text.hpp"

namespace clshim {
namespace {

// Holds back the signals that a failed write raises, and discards one that it did raise.
class WriteSignalGuard {
public:
    WriteSignalGuard() {
        sigemptyset(&signals_);
        sigaddset(&signals_, SIGPIPE);
        sigaddset(&signals_, SIGXFSZ);
        pthread_sigmask(SIG_BLOCK, &signals_, &before_);
    }
    ~WriteSignalGuard() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

    void discard() const {
        const int reason = errno;
        const timespec now{};
        if (reason == EPIPE || reason == EFBIG) sigtimedwait(&signals_, nullptr, &now);
        errno = reason;
    }

private:
    sigset_t signals_{};
    sigset_t before_{};
};

} // namespace

Descriptor::~Descriptor() {
    if (fd_ >= 0) close(fd_);
}

Descriptor above_standard_streams(Descriptor file) {
    if (!file || file.get() > STDERR_FILENO) return file;
    return Descriptor(fcntl(file.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
}

Descriptor open_file(const std::string& path, int flags) {
    Descriptor file = above_standard_streams(
        Descriptor(open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR)));
    const bool reading = (flags & O_ACCMODE) == O_RDONLY;
    if (!file) fail_to((reading ? "read " : "write ") + path, errno);
    return file;
}

bool write_all(int fd, std::string_view bytes) {
    const WriteSignalGuard guard;
    while (!bytes.empty()) {
        const ssize_t written = write(fd, bytes.data(), bytes.size());
        if (written >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno == EAGAIN) {
            // Any process that shares a pipe or a terminal can make it non-blocking.
            pollfd room{fd, POLLOUT};
            poll(&room, 1, -1);
        } else if (errno != EINTR) {
            guard.discard();
            return false;
        }
    }
    return true;
}

bool within_size_limit(std::size_t size) {
    rlimit limit{};
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur;
}

std::string read_file(const std::string& path, std::size_t limit) {
    const Descriptor file = open_file(path, O_RDONLY);
    std::string content;
    std::array<char, 16384> block; // NOLINT(cppcoreguidelines-pro-type-member-init)
    while (const ssize_t count = read(file.get(), block.data(), block.size())) {
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) fail_to("read " + path, errno);
        content.append(block.data(), static_cast<std::size_t>(count));
        if (content.size() > limit)
            throw Error("{} is larger than the limit of {} bytes", path, limit);
    }
    return content;
}

std::string read_text_file(const std::string& path, std::size_t limit) {
    return std::string(without_byte_order_mark(read_file(path, limit)));
}

std::string read_proc_file(const char* path) {
    try {
        return read_file(path, 1 << 22);
    } catch (const Error&) {
        return "";
    }
}

void replace_file(const std::string& path, std::string_view content) {
    std::string draft = path + ".XXXXXX";
    const Descriptor file(mkostemp(draft.data(), O_CLOEXEC));
    if (file && write_all(file.get(), content) && rename(draft.c_str(), path.c_str()) == 0) return;
    const int reason = errno;
    if (file) unlink(draft.c_str());
    fail_to("write " + path, reason);
}

void make_directories(const std::string& path) {
    std::filesystem::path partial;
    for (const auto& part : std::filesystem::path(path)) {
        partial /= part;
        if (mkdir(partial.c_str(), S_IRWXU) == 0) continue;
        const int reason = errno == EEXIST ? ENOTDIR : errno;
        std::error_code ignored;
        if (!is_directory(partial, ignored)) fail_to("create the directory " + path, reason);
    }
}

std::string absolute_path(const std::string& path) { return std::filesystem::absolute(path); }

} // namespace clshim
