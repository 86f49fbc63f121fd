#include "core/results/records.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <bit>

#include <xxhash.h>

#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"

namespace clshim::results {

static_assert(std::endian::native == std::endian::little);
static_assert(sizeof(FileHeader) == 40 && sizeof(Frame) == 32);

std::uint64_t FileHeader::right_checksum() const {
    return XXH3_64bits(this, offsetof(FileHeader, checksum));
}

FileHeader FileHeader::read(int fd, const std::string& path) {
    FileHeader header{{}};
    const bool whole = pread(fd, &header, sizeof header, 0) == sizeof header;
    if (header.mark != file_mark) throw Error("{} is not a clshim capture", path);
    if (whole && header.version > file_version) {
        throw Error("{} has capture format version {}, and clshim {} reads up to version {}", path,
                    header.version, CLSHIM_VERSION, file_version);
    }
    if (!whole || header.checksum != header.right_checksum() || header.size < sizeof header)
        refuse_damaged(path, "its header is wrong");
    struct stat status {};
    fstat(fd, &status);
    if (static_cast<std::uint64_t>(status.st_size) < header.size)
        refuse_damaged(path, fmt::format("it has {} of {} bytes", status.st_size, header.size));
    return header;
}

std::uint64_t Frame::right_checksum(std::string_view payload) const {
    const std::uint64_t seed = XXH3_64bits(&kind, sizeof(Frame) - offsetof(Frame, kind));
    return XXH3_64bits_withSeed(payload.data(), payload.size(), seed);
}

Digest command_digest() {
    std::string words;
    const std::string command = read_proc_file("/proc/self/cmdline");
    // Checkouts are in different places, so paths count by their last part.
    for (const std::string_view word : split(command, std::string_view("\0", 1)))
        words.append(word.substr(word.rfind('/') + 1)).push_back('\0');
    return digest_of(words);
}

void refuse_damaged(const std::string& path, std::string_view reason) {
    throw Error("the capture {} is damaged: {}; restore it, or capture again", path, reason);
}

} // namespace clshim::results
