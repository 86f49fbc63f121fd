#include "tracer/read/trace_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "core/support/error.hpp"

namespace clshim::read {
namespace {

using format::ChunkHeader;

constexpr std::size_t most_problems = 20;
// Most of it is the command line, of which the writer keeps at most 4 MiB.
constexpr std::size_t largest_description = 16 << 20;

std::size_t aligned(std::size_t size) {
    return (size + format::chunk_alignment - 1) / format::chunk_alignment * format::chunk_alignment;
}

std::size_t size_of(int fd) {
    struct stat status {};
    return fstat(fd, &status) == 0 ? static_cast<std::size_t>(status.st_size) : 0;
}

// As much of that as the file has.
std::string read_at(int fd, std::size_t offset, std::size_t size) {
    const std::size_t end = size_of(fd);
    std::string bytes(std::min(size, end - std::min(offset, end)), '\0');
    const ssize_t count = pread(fd, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    bytes.resize(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    return bytes;
}

std::optional<ChunkHeader> chunk_at(int fd, std::size_t offset) {
    ChunkHeader header{};
    const bool whole =
        pread(fd, &header, sizeof header, static_cast<off_t>(offset)) == sizeof header;
    if (!whole || header.magic != format::chunk_magic || header.size == 0 ||
        header.size % format::chunk_alignment != 0)
        return std::nullopt;
    return header;
}

} // namespace

TraceFile::TraceFile(std::string path, Schemas& schemas) : path_(std::move(path)) {
    const Descriptor file = open_file(path_, O_RDONLY | O_NONBLOCK);
    const bool has_header = pread(file.get(), &header_, sizeof header_, 0) == sizeof header_;
    if (header_.magic != format::file_magic) throw Error("{} is not a clshim trace", path_);
    if (has_header && header_.version != format::version) {
        throw Error("{} has trace format version {}, and clshim {} reads up to version {}", path_,
                    header_.version, CLSHIM_VERSION, format::version);
    }
    read_description(file.get(), schemas);
}

void TraceFile::read_description(int fd, Schemas& schemas) {
    const std::string bytes = read_at(
        fd, sizeof header_, std::min<std::size_t>(header_.description_size, largest_description));
    auto description = format::hash(bytes.data(), bytes.size()) == header_.description_hash
                           ? format::decode_description(bytes)
                           : std::nullopt;
    if (description) {
        auto& shared = schemas[std::string(description->schema)];
        if (!shared) shared = format::Schema::parse(description->schema);
        schema_ = shared;
    }
    if (!schema_)
        throw Error("{} is damaged or cut short at its start, which describes its calls", path_);
    process_ = std::move(description->process);
}

std::string TraceFile::label() const {
    return process_.rank.empty() ? fmt::format("process {} on {}", process_.pid, process_.host)
                                 : fmt::format("rank {} on {}", process_.rank, process_.host);
}

void TraceFile::scan(bool growing) {
    const Descriptor file = open_file(path_, O_RDONLY);
    const std::uint64_t dropped_before = header_.dropped_until_ns;
    // A writer may lengthen or shorten the file in between, so the larger size counts.
    size_ = size_of(file.get());
    if (pread(file.get(), &header_, sizeof header_, 0) < 0)
        throw Error("cannot read {}: {}", path_, errno_text());
    size_ = std::max(size_, size_of(file.get()));
    growing_ = growing;

    const bool reuses = header_.dropped_until_ns != 0;
    if (last_offset_ == 0 || reuses || dropped_before != 0)
        last_offset_ = aligned(sizeof header_ + header_.description_size);
    growing ? find_finished_chunks(file.get()) : find_chunks(file.get());
    if (!reuses) return;
    for (auto& [tid, chunks] : threads_) std::ranges::stable_sort(chunks, {}, &Chunk::base_ns);
}

void TraceFile::add_chunk(std::size_t offset, const ChunkHeader& header) {
    last_offset_ = offset;
    const auto [known, is_new] = known_bases_.emplace(offset, header.base_ns);
    if (is_new || std::exchange(known->second, header.base_ns) != header.base_ns)
        threads_[header.tid].push_back({offset, header.base_ns});
}

void TraceFile::find_finished_chunks(int fd) {
    std::size_t offset = last_offset_;
    for (auto header = chunk_at(fd, offset); header;) {
        add_chunk(offset, *header);
        const auto next = chunk_at(fd, offset + header->size);
        // The last chunk shrinks as it is sealed, and others may then begin in what was its end.
        if (const auto now = chunk_at(fd, offset); !now || now->size != header->size) return;
        offset += header->size;
        header = next;
    }
}

void TraceFile::find_chunks(int fd) {
    std::size_t claimed_until = 0;
    bool lost = false;
    for (std::size_t offset = last_offset_; offset < size_;) {
        if (const auto header = chunk_at(fd, offset)) {
            add_chunk(offset, *header);
            claimed_until = offset + header->size;
            // The hash does not cover the size, so a damaged one must not hide other chunks.
            offset +=
                header->used == 0
                    ? header->size
                    : std::min<std::size_t>(header->size, aligned(sizeof *header + header->used));
            lost = false;
            continue;
        }
        if (offset >= claimed_until && !lost) {
            const std::string page = read_at(fd, offset, format::chunk_alignment);
            lost = page.find_first_not_of('\0', sizeof(ChunkHeader)) != page.npos;
            if (lost) add_problem("the calls of the chunk there are missing", offset);
            has_blank_stretch_ = has_blank_stretch_ || !lost;
        }
        offset += format::chunk_alignment;
    }
}

std::shared_ptr<const Records> TraceFile::load(const Chunk& chunk) {
    using enum Records::Are;
    const Descriptor file = open_file(path_, O_RDONLY);
    const auto header = chunk_at(file.get(), chunk.offset);
    auto records = std::make_shared<Records>();
    if (!header) return records;
    const bool sealed = header->used != 0;
    const std::size_t room = header->size - sizeof *header;
    const std::size_t size = sealed ? std::min<std::size_t>(header->used, room) : room;
    std::string& bytes = records->bytes = read_at(file.get(), chunk.offset + sizeof *header, size);
    if (!sealed && growing_) {
        // A copy may have a record's tag and not yet its body. What two copies share is final.
        const std::string again = read_at(file.get(), chunk.offset + sizeof *header, size);
        bytes.erase(std::ranges::mismatch(bytes, again).in1, bytes.end());
    }
    if (const auto now = chunk_at(file.get(), chunk.offset); !now || now->base_ns != chunk.base_ns)
        return std::make_shared<Records>(); // The writer has used it again.

    if (!sealed) {
        records->are = unsealed;
    } else if (bytes.size() == size || !ends_early()) {
        records->are = chunk_hash(*header, bytes) == header->hash ? verified : damaged;
    }
    if (records->are == damaged)
        add_problem("the calls of the chunk there may be wrong or missing", chunk.offset);
    return records;
}

void TraceFile::give_back(const Chunk& chunk, const Records& records) const {
    // The header stays, for scanning. A link leads to a trace that the user keeps.
    const Descriptor file(open(path_.c_str(), O_WRONLY | O_NOFOLLOW | O_CLOEXEC));
    if (!file || records.are != Records::Are::verified) return;
    fallocate(file.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              static_cast<off_t>(chunk.offset + sizeof(ChunkHeader)),
              static_cast<off_t>(records.bytes.size()));
}

void TraceFile::add_problem(std::string_view what, std::size_t offset) {
    if (damage_.size() <= most_problems) damage_.emplace(offset, what);
}

std::vector<std::string> TraceFile::problems() const {
    std::vector<std::string> all;
    if (size_ < header_.size)
        all.push_back(
            fmt::format("{} was cut short: it has {} of {} bytes", path_, size_, header_.size));
    if (header_.stopped != 0) {
        all.push_back(fmt::format("{} ends before its program did: {}", path_,
                                  errno_text(static_cast<int>(header_.stopped))));
    }
    for (const auto& [offset, what] : damage_)
        all.push_back(fmt::format("{} is damaged at byte {}: {}", path_, offset, what));
    if (damage_.size() > most_problems) all.back() = path_ + " is damaged in more places";
    return all;
}

} // namespace clshim::read
