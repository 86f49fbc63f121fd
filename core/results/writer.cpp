#include "core/results/writer.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <chrono>

#include <zstd.h>

#include "core/support/error.hpp"

namespace clshim::results {
namespace {

template <class T>
std::string_view raw_bytes(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

} // namespace

Writer::Writer(std::string path) : path_(std::move(path)), compressor_(ZSTD_createCCtx()) {
    if (compressor_ == nullptr) throw std::bad_alloc();
}

Writer::~Writer() { ZSTD_freeCCtx(compressor_); }

Writer::Batch::Batch(Writer& writer)
    : writer_(writer), guard_(writer.mutex_), file_(open_file(writer.path_, O_RDWR | O_CREAT)) {
    while (flock(file_.get(), LOCK_EX) != 0)
        if (errno != EINTR) throw Error("cannot lock {}: {}", writer.path_, errno_text());
    if (lseek(file_.get(), 0, SEEK_END) > 0) {
        header_ = FileHeader::read(file_.get(), writer.path_);
        catch_up();
        return;
    }
    header_.created_ns =
        std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
    catch_up();
    commit();
}

Writer::Batch::~Batch() {
    // Closing would not do, if a child was forked meanwhile.
    flock(file_.get(), LOCK_UN);
    if (writer_.end_ == header_.size) return;
    // Another process may overwrite what was not committed.
    writer_.places_ = {};
    writer_.end_ = sizeof(FileHeader);
}

void Writer::Batch::catch_up() {
    if (writer_.end_ > header_.size) refuse_damaged(writer_.path_, "it shrank during the run");
    while (writer_.end_ < header_.size) {
        Frame frame;
        read_at(&frame, sizeof frame, writer_.end_);
        if (frame.kind >= Record::kinds || writer_.end_ + sizeof frame + frame.size > header_.size)
            refuse_damaged(writer_.path_, fmt::format("byte {} starts no record", writer_.end_));
        writer_.end_ += sizeof frame;
        writer_.places_[static_cast<std::size_t>(frame.kind)][frame.id] = {writer_.end_,
                                                                           frame.size};
        writer_.end_ += frame.size;
    }
}

bool Writer::Batch::has(Record kind, const Digest& id) const {
    return writer_.places_[static_cast<std::size_t>(kind)].contains(id);
}

std::optional<std::string> Writer::Batch::find(Record kind, const Digest& id) const {
    if (!has(kind, id)) return std::nullopt;
    const Place place = writer_.places_[static_cast<std::size_t>(kind)].at(id);
    std::string payload(place.size, '\0');
    read_at(payload.data(), place.size, place.offset);
    return payload;
}

void Writer::Batch::add(Record kind, const Digest& id, std::string_view payload) {
    if (kind != Record::step && has(kind, id)) return;
    Frame frame{0, kind, static_cast<std::uint32_t>(payload.size()), id};
    frame.checksum = frame.right_checksum(payload);
    write_at(std::string(raw_bytes(frame)).append(payload), writer_.end_);
    writer_.end_ += sizeof frame;
    writer_.places_[static_cast<std::size_t>(kind)][id] = {writer_.end_, frame.size};
    writer_.end_ += frame.size;
}

Digest Writer::Batch::add_content(std::string_view bytes) {
    const Content content = Content::of(bytes);
    std::string packed;
    for (std::size_t i = 0; i < content.chunks.size(); ++i) {
        if (has(Record::chunk, content.chunks[i])) continue;
        const std::string_view chunk = bytes.substr(i * Content::chunk_size, Content::chunk_size);
        packed.resize(ZSTD_compressBound(chunk.size()));
        const std::size_t size =
            ZSTD_compressCCtx(writer_.compressor_, packed.data(), packed.size(), chunk.data(),
                              chunk.size(), ZSTD_CLEVEL_DEFAULT);
        if (ZSTD_isError(size) != 0) throw Error("cannot compress: {}", ZSTD_getErrorName(size));
        add(Record::chunk, content.chunks[i], {packed.data(), size});
    }
    const Digest id = content.digest();
    add(Record::content, id, encoded(content));
    return id;
}

void Writer::Batch::commit() {
    FileHeader next = header_;
    next.size = writer_.end_;
    next.checksum = next.right_checksum();
    if (next.checksum != header_.checksum) write_at(raw_bytes(next), 0);
    header_ = next;
}

void Writer::Batch::read_at(void* place, std::size_t size, std::uint64_t offset) const {
    if (pread(file_.get(), place, size, static_cast<off_t>(offset)) != static_cast<ssize_t>(size))
        throw Error("cannot read {} at byte {}", writer_.path_, offset);
}

void Writer::Batch::write_at(std::string_view bytes, std::uint64_t offset) const {
    if (lseek(file_.get(), static_cast<off_t>(offset), SEEK_SET) < 0 ||
        !write_all(file_.get(), bytes))
        throw Error("cannot write {}: {}", writer_.path_, errno_text());
}

} // namespace clshim::results
