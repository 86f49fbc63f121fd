#include "core/results/reader.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include <zstd.h>

#include "core/support/error.hpp"
#include "core/support/files.hpp"

namespace clshim::results {
namespace {

// A pipe in the file's place must not make it wait.
Descriptor open_capture(const std::string& path) { return open_file(path, O_RDONLY | O_NONBLOCK); }

} // namespace

std::string locate_capture(const std::string& path) {
    namespace fs = std::filesystem;
    std::error_code error;
    if (!fs::is_directory(path, error)) return path;
    if (fs::exists(fs::path(path) / file_name, error)) return fs::path(path) / file_name;
    // By what the files say, since checking out changes their dates.
    std::pair<std::uint64_t, std::string> newest;
    for (const fs::path& run : fs::directory_iterator(path, error)) {
        const std::string file = run / file_name;
        if (fs::exists(file, error))
            newest = std::max(newest,
                              {FileHeader::read(open_capture(file).get(), file).created_ns, file});
    }
    if (newest.second.empty())
        throw Error("{} holds no capture; make one with clshim trace --capture -o DIR", path);
    return newest.second;
}

Reader::Reader(std::string path, Check check) : path_(std::move(path)) {
    const Descriptor file = open_capture(path_);
    const std::size_t size = FileHeader::read(file.get(), path_).size;
    void* mapped = mmap(nullptr, size, PROT_READ, MAP_SHARED, file.get(), 0);
    if (mapped == MAP_FAILED) throw Error("cannot read {}: {}", path_, errno_text());
    mapping_ = {static_cast<const char*>(mapped), [=](const char*) { munmap(mapped, size); }};
    bytes_ = {mapping_.get(), size};
    index(check);
}

void Reader::index(Check check) {
    for (std::size_t at = sizeof(FileHeader); at < bytes_.size();) {
        Frame frame{0, Record::kinds};
        if (bytes_.size() - at >= sizeof frame) std::memcpy(&frame, &bytes_[at], sizeof frame);
        const auto payload = bytes_.substr(std::min(at + sizeof frame, bytes_.size()), frame.size);
        const bool checked = check == Check::all || frame.kind != Record::chunk;
        if (frame.kind >= Record::kinds || payload.size() != frame.size ||
            (checked && frame.checksum != frame.right_checksum(payload)))
            refuse_damaged(path_, fmt::format("the record at byte {} fails its checksum", at));
        at += sizeof frame + frame.size;

        if (frame.kind == Record::step) {
            steps_.push_back({frame.id, decoded<Digest>(payload)});
        } else if (frame.kind == Record::device) {
            devices_.push_back(payload);
        } else {
            payloads_[static_cast<std::size_t>(frame.kind)].emplace(frame.id, payload);
        }
    }
}

std::vector<profile::Profile> Reader::devices() const {
    std::vector<profile::Profile> profiles;
    for (const std::string_view text : devices_)
        std::ranges::move(profile::parse(text, path_), std::back_inserter(profiles));
    if (profiles.empty())
        throw Error("{} holds no device: the captured program created no context", path_);
    return profiles;
}

std::optional<std::string_view> Reader::find(Record kind, const Digest& id) const {
    const auto& payloads = payloads_[static_cast<std::size_t>(kind)];
    const auto found = payloads.find(id);
    return found != payloads.end() ? std::optional(found->second) : std::nullopt;
}

std::string_view Reader::require(Record kind, const Digest& id) const {
    const auto payload = find(kind, id);
    if (!payload) refuse_damaged(path_, "a record is missing");
    return *payload;
}

Content Reader::content(const Digest& id) const {
    auto content = get<Content>(Record::content, id);
    const std::size_t chunks = content.size / Content::chunk_size +
                               static_cast<std::size_t>(content.size % Content::chunk_size != 0);
    if (content.chunks.size() != chunks) refuse_damaged(path_, "a content lacks chunks");
    return content;
}

std::string Reader::unpack(const Content& content, std::size_t chunk) const {
    const std::string_view packed = require(Record::chunk, content.chunks.at(chunk));
    std::string bytes(std::min(Content::chunk_size, content.size - chunk * Content::chunk_size),
                      '\0');
    if (ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size()) != bytes.size() ||
        digest_of(bytes) != content.chunks[chunk])
        refuse_damaged(path_, "a chunk does not unpack to what was stored");
    return bytes;
}

} // namespace clshim::results
