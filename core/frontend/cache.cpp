#include "core/frontend/cache.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "core/frontend/encoding.hpp"
#include "core/frontend/includes.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"

namespace clshim::frontend {
namespace {

// A key's first two digits choose one of 256 folders. Each is bounded by itself, so a store looks
// at a few files, and needs no lock or index.
constexpr std::size_t folder_entry_limit = 64;
constexpr std::size_t folder_size_limit = std::size_t{2} << 20;

// Empty if the user has no cache directory.
std::string cache_folder(const std::string& key) {
    const std::string tail = "/clshim/kernels/" + key.substr(0, 2) + '/';
    const char* base = secure_getenv("XDG_CACHE_HOME");
    if (base != nullptr && base[0] == '/') return base + tail;
    base = secure_getenv("HOME");
    return base != nullptr && base[0] == '/' ? base + ("/.cache" + tail) : "";
}

// Removes the least recently read entries until one more of `size` bytes fits.
void make_room(const std::string& folder, std::size_t size) {
    std::vector<std::tuple<time_t, std::size_t, std::string>> files;
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
        struct stat status {};
        if (lstat(file.path().c_str(), &status) == 0)
            files.emplace_back(status.st_atime, status.st_size, file.path());
    }
    std::ranges::sort(files, std::greater());
    std::size_t count = 1;
    for (const auto& [used, bytes, path] : files) {
        size += bytes;
        if (++count > folder_entry_limit || size > folder_size_limit) unlink(path.c_str());
    }
}

} // namespace

std::optional<CacheEntry> find_cached(const std::string& key) {
    const std::string folder = cache_folder(key);
    struct stat status {};
    if (folder.empty() || stat((folder + key).c_str(), &status) != 0 || !S_ISREG(status.st_mode))
        return std::nullopt;
    try {
        auto entry = decode<CacheEntry>(read_file(folder + key, folder_size_limit));
        const auto unchanged = [](const auto& file) {
            return hash_of_file(file.first) == file.second;
        };
        if (entry && entry->key == key && std::ranges::all_of(entry->files, unchanged))
            return entry;
    } catch (const Error&) { // NOLINT(bugprone-empty-catch)
    }
    return std::nullopt;
}

void store_cached(const CacheEntry& entry) {
    const std::string folder = cache_folder(entry.key);
    const std::string bytes = encode(entry);
    if (folder.empty() || bytes.size() > folder_size_limit) return;
    try {
        make_directories(folder);
        make_room(folder, bytes.size());
        replace_file(folder + entry.key, bytes);
    } catch (const std::runtime_error&) { // NOLINT(bugprone-empty-catch)
    }
}

} // namespace clshim::frontend
