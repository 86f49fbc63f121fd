#include "tracer/read/trace_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>

#include "core/support/error.hpp"
#include "core/support/files.hpp"

namespace clshim::read {

using format::ChunkHeader;

TraceFile::TraceFile(std::string path) : path_(std::move(path)) {
    const Descriptor file = open_file(path_, O_RDONLY | O_NONBLOCK);
    struct stat status {};
    format::FileHeader header{};
    fstat(file.get(), &status);
    const bool has_header = pread(file.get(), &header, sizeof header, 0) == sizeof header;
    if (!has_header || header.magic != format::file_magic)
        throw Error("{} is not a clshim trace", path_);
    if (header.version != format::version) {
        throw Error("{} has trace format version {}, and clshim {} reads up to version {}", path_,
                    header.version, CLSHIM_VERSION, format::version);
    }
    const auto size = static_cast<std::size_t>(status.st_size);
    void* mapped = mmap(nullptr, size, PROT_READ, MAP_SHARED, file.get(), 0);
    if (mapped == MAP_FAILED) throw Error("cannot read {}: {}", path_, errno_text());
    bytes_ = {static_cast<const format::Byte*>(mapped), size};
    read_description();

    if (size < header.size)
        problems_.push_back(
            fmt::format("{} was cut short: it has {} of {} bytes", path_, size, header.size));
    if (header.stopped != 0) {
        problems_.push_back(fmt::format("{} ends before its program did: {}", path_,
                                        errno_text(static_cast<int>(header.stopped))));
    }
    find_chunks(sizeof header + header.description_size);
}

TraceFile::~TraceFile() { munmap(const_cast<format::Byte*>(bytes_.data()), bytes_.size()); }

void TraceFile::read_description() {
    const auto& header = *reinterpret_cast<const format::FileHeader*>(bytes_.data());
    format::Cursor in(bytes_.data() + sizeof header, bytes_.data() + bytes_.size());
    const std::string_view bytes = in.bytes(header.description_size);
    auto description = format::hash(bytes.data(), bytes.size()) == header.description_hash
                           ? format::decode_description(bytes)
                           : std::nullopt;
    if (description) schema_ = format::Schema::parse(description->schema);
    if (!schema_)
        throw Error("{} is damaged or cut short at its start, which describes its calls", path_);
    process_ = std::move(description->process);
}

void TraceFile::find_chunks(std::size_t offset) {
    constexpr std::size_t step = format::chunk_alignment;
    bool lost = false;
    for (offset = (offset + step - 1) / step * step;
         offset + sizeof(ChunkHeader) <= bytes_.size();) {
        const auto* header = reinterpret_cast<const ChunkHeader*>(&bytes_[offset]);
        if (header->magic == format::chunk_magic && header->size != 0 && header->size % step == 0) {
            const std::size_t size = std::min<std::size_t>(header->size, bytes_.size() - offset);
            threads_[header->tid].push_back({header, &bytes_[offset] + size});
            offset += size;
            lost = false;
            continue;
        }
        // A process that is killed as it takes a chunk leaves zeros.
        const auto page = bytes_.subspan(offset + sizeof *header)
                              .first(std::min(step, bytes_.size() - offset) - sizeof *header);
        if (!lost && std::ranges::any_of(page, std::identity())) {
            add_problem("the calls of one chunk are missing", header);
            lost = true;
        }
        offset += step;
    }
}

void TraceFile::add_problem(std::string_view what, const void* at) {
    std::string problem = fmt::format("{} is damaged at byte {}: {}", path_,
                                      static_cast<const format::Byte*>(at) - bytes_.data(), what);
    if (problems_.size() < 100 && std::ranges::count(problems_, problem) == 0)
        problems_.push_back(std::move(problem));
}

void TraceFile::done_with(const Chunk& chunk) {
    auto* start = reinterpret_cast<format::Byte*>(const_cast<ChunkHeader*>(chunk.header));
    madvise(start, static_cast<std::size_t>(chunk.end - start), MADV_DONTNEED);
}

} // namespace clshim::read
