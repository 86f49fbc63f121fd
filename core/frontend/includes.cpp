#include "core/frontend/includes.hpp"

#include <sys/stat.h>

#include <climits>
#include <deque>
#include <filesystem>

#include "core/frontend/encoding.hpp"
#include "core/frontend/limits.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"

namespace clshim::frontend {
namespace {

std::string hash_of_text(std::string_view text) {
    text = without_byte_order_mark(text);
    if (text.find('\r') == std::string_view::npos) return content_hash(text);
    std::string plain;
    for (std::size_t i = 0; i < text.size(); ++i)
        if (!text.substr(i).starts_with("\r\n")) plain += text[i];
    return content_hash(plain);
}

// Nothing unless it is a regular file.
std::optional<std::size_t> size_of_header(const std::string& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return status.st_size;
}

std::optional<std::string> read_header(const std::string& path) {
    try {
        return read_file(path, limit::source_mib << 20);
    } catch (const Error&) {
        return std::nullopt; // Clang reports it, if the file is really needed.
    }
}

std::string directory_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

std::string normal_path(const std::string& path) {
    return std::filesystem::path(path).lexically_normal();
}

// The name, after its opening " or <, if the word "include" at `at` is a directive's.
std::string_view included_name(std::string_view text, std::size_t at, std::size_t end) {
    const std::size_t before = text.substr(0, at).find_last_not_of(" \t");
    const std::size_t open = text.find_first_not_of(" \t", end);
    if (before == std::string_view::npos || text[before] != '#') return {};
    if (open == std::string_view::npos || (text[open] != '"' && text[open] != '<')) return {};
    const std::string_view rest = text.substr(open, PATH_MAX);
    return rest.substr(0, rest.find_first_of("\">\n", 1));
}

class IncludeScanner {
public:
    explicit IncludeScanner(std::span<const std::string> directories) : directories_(directories) {}

    Includes scan(std::string_view source, std::span<const Header> headers) && {
        std::string hashes = hash_of_text(without_unused_tail(source));
        try {
            count_text(source.size(), "the source");
            for (const Header& header : headers) {
                count_text(header.text.size(), header.name);
                // Of two headers with one name, the specification takes the first.
                embedded_.emplace(normal_path(embedded_path(header)), &header.text);
            }
            scan_text(source, "");
            for (; !pending_.empty(); pending_.pop_front()) {
                const auto& [path, text] = pending_.front();
                hashes += found_.hashes[path] = hash_of_text(text);
                scan_text(text, directory_of(path));
            }
        } catch (const Error& error) {
            found_.error = error.what();
        }
        found_.text_digest = content_hash(hashes);
        return std::move(found_);
    }

private:
    void count_text(std::size_t size, std::string_view name) {
        text_size_ += size;
        if (text_size_ <= limit::source_mib << 20) return;
        throw Error("{} is too large: a source and its headers have a limit of {} MiB",
                    printable(name), limit::source_mib);
    }

    void scan_text(std::string_view text, const std::string& own_directory) {
        constexpr std::string_view word = "include";
        for (auto at = text.find(word); at != text.npos; at = text.find(word, at + 1)) {
            found_.probes |= text.substr(0, at).ends_with("__has_");
            const std::string_view name = included_name(text, at, at + word.size());
            if (name.size() > 1)
                resolve(std::string(name.substr(1)), name[0] == '"' ? own_directory : "");
        }
    }

    void resolve(const std::string& name, const std::string& first_directory) {
        if (name.starts_with('/')) {
            visit(name);
            return;
        }
        if (!first_directory.empty() && visit(first_directory + name)) return;
        for (const std::string& directory : directories_)
            if (visit(directory + name)) return;
    }

    // Whether the file exists.
    bool visit(const std::string& path) {
        if (++lookups_ > limit::header_lookups) {
            throw Error("finding the headers takes more than the limit of {} look-ups",
                        limit::header_lookups);
        }
        const auto [entry, is_new] = exists_.emplace(normal_path(path), false);
        if (!is_new) return entry->second;
        std::optional<std::string> text;
        if (const auto embedded = embedded_.find(entry->first); embedded != embedded_.end()) {
            text = *embedded->second;
        } else if (const auto size = size_of_header(path)) {
            count_text(*size, path);
            text = read_header(path);
        }
        entry->second = text.has_value();
        if (text) pending_.emplace_back(path, std::move(*text));
        return entry->second;
    }

    std::span<const std::string> directories_;
    std::map<std::string, const std::string*> embedded_;
    std::map<std::string, bool> exists_;
    std::deque<std::pair<std::string, std::string>> pending_;
    std::size_t text_size_ = 0;
    std::size_t lookups_ = 0;
    Includes found_;
};

} // namespace

std::string_view without_unused_tail(std::string_view source) {
    const auto trim_end = [](std::string_view text) {
        return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
    };
    source = trim_end(source);
    const std::string_view before = trim_end(source.substr(0, source.rfind('\n') + 1));
    constexpr std::size_t longest_tail = 1024;
    if (source.size() - before.size() > longest_tail) return source;
    const auto words = split(source.substr(before.size()));
    // With one value alone ignored, even a constant that another file uses cannot change unseen.
    const bool declares = words.size() == 5 &&
                          (words[0] == "__constant" || words[0] == "constant") && words[3] == "=" &&
                          words[4] == "0;";
    const bool unused = declares && !before.ends_with('\\') && before.find(words[2]) == before.npos;
    return unused ? before : source;
}

std::vector<std::string> search_path(const BuildOptions& options, bool has_embedded_headers) {
    std::vector<std::string> directories;
    if (has_embedded_headers) directories.emplace_back(embedded_directory);
    for (std::string directory : options.include_directories) {
        // Clang gives a meaning to "-I-" and to "-I=".
        if (directory.starts_with('-') || directory.starts_with('=')) directory.insert(0, "./");
        directories.push_back(directory.ends_with('/') ? directory : directory + '/');
    }
    directories.emplace_back("./");
    return directories;
}

Includes scan_includes(std::string_view source, std::span<const std::string> directories,
                       std::span<const Header> headers) {
    return IncludeScanner(directories).scan(source, headers);
}

std::string hash_of_file(const std::string& path) {
    const auto text = size_of_header(path) ? read_header(path) : std::nullopt;
    return text ? hash_of_text(*text) : "";
}

std::map<std::string, std::string> unscanned_files(const Includes& scanned,
                                                   std::span<const std::string> read,
                                                   std::span<const std::string> directories) {
    std::set<std::string> known;
    for (const auto& [path, hash] : scanned.hashes) known.insert(normal_path(path));
    std::set<std::string> places(directories.begin(), directories.end());
    for (const std::string& path : read) places.insert(directory_of(path));

    std::map<std::string, std::string> files;
    const auto add = [&](const std::string& path) {
        if (!files.contains(path)) files.emplace(path, hash_of_file(path));
    };
    for (const std::string& path : read) {
        if (known.contains(normal_path(path))) continue;
        add(path);
        // Clang does not say how the name was spelt, so each possible spelling is watched.
        for (const std::string& found_in : places) {
            if (!path.starts_with(found_in)) continue;
            for (const std::string& place : places) add(place + path.substr(found_in.size()));
        }
    }
    return files;
}

} // namespace clshim::frontend
