// Files and descriptors. Failures throw Error, with the path and the system's reason.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace clshim {

class Descriptor {
public:
    explicit Descriptor(int fd = -1) : fd_(fd) {}
    Descriptor(Descriptor&& other) noexcept : fd_(other.release()) {}
    Descriptor& operator=(Descriptor other) noexcept {
        std::swap(fd_, other.fd_);
        return *this;
    }
    ~Descriptor();

    int get() const { return fd_; }
    int release() { return std::exchange(fd_, -1); }
    explicit operator bool() const { return fd_ >= 0; }

private:
    int fd_;
};

// If the host has closed a standard stream, a new descriptor takes its number, and would get what
// is written to that stream.
Descriptor above_standard_streams(Descriptor file);
// Adds O_CLOEXEC. A new file is its owner's alone, since it may hold source code or data.
Descriptor open_file(const std::string& path, int flags);

// Returns false, with errno set, if not everything was written. A file-size limit or a closed pipe
// is such a failure, and raises no signal in the host program.
bool write_all(int fd, std::string_view bytes);
// Whether a file may grow to `size` under RLIMIT_FSIZE; going past it would raise SIGXFSZ.
bool within_size_limit(std::size_t size);

// Refuses a file of more than `limit` bytes.
std::string read_file(const std::string& path, std::size_t limit);
// A text file without its byte-order mark.
std::string read_text_file(const std::string& path, std::size_t limit);
// Empty if it is absent, as in a container without /proc.
std::string read_proc_file(const char* path);
// Readers see the old content or the new, never a part.
void replace_file(const std::string& path, std::string_view content);

// Creates what is missing, for the owner alone.
void make_directories(const std::string& path);
std::string absolute_path(const std::string& path);

} // namespace clshim
