#include "tracer/record/trace_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"
#include "tracer/format/description.hpp"
#include "tracer/format/wire.hpp"
#include "tracer/record/clock.hpp"
#include "tracer/record/run_id.hpp"

namespace clshim::record {
namespace {

std::size_t whole_pages(std::size_t size) {
    const auto page = static_cast<std::size_t>(getpagesize());
    return (size + page - 1) / page * page;
}

format::Process this_process() {
    utsname system{};
    uname(&system);
    format::Process process{static_cast<std::uint64_t>(getpid()),
                            static_cast<std::uint64_t>(getppid()),
                            system_time_ns(),
                            system_time_ns(CLOCK_REALTIME),
                            system.nodename,
                            std::string(trim(read_proc_file("/proc/sys/kernel/random/boot_id"))),
                            job_rank(),
                            CLSHIM_VERSION};
    const std::string command = read_proc_file("/proc/self/cmdline");
    for (const auto word : split(command, std::string_view("\0", 1)))
        process.command.emplace_back(word);
    return process;
}

bool store_header(int fd, const format::FileHeader& header) {
    return pwrite(fd, &header, sizeof header, 0) == sizeof header;
}

} // namespace

TraceFile::TraceFile(const Storage& storage) : max_size_(storage.max_size) {
    const std::string& directory = storage.directory;
    const format::Process process = this_process();
    const std::string description = encode_description(process);
    header_ = {format::file_magic, format::version, static_cast<std::uint32_t>(description.size()),
               format::hash(description.data(), description.size()),
               whole_pages(sizeof header_ + description.size())};
    std::string start(reinterpret_cast<const char*>(&header_), sizeof header_);
    start.append(description).resize(header_.size);

    // A process keeps its id through exec, and containers repeat ids.
    path_ = fmt::format("{}/{}-{}-XXXXXX{}", directory, process.host, process.pid,
                        format::file_extension);
    const Descriptor file(mkostemps(path_.data(), format::file_extension.size(), O_CLOEXEC));
    const std::string link = storage.linked_in + path_.substr(directory.size());
    if (file && write_all(file.get(), start) &&
        (storage.linked_in.empty() || symlink(path_.c_str(), link.c_str()) == 0 || errno == ENOENT))
        return;
    const int reason = errno;
    if (file) unlink(path_.c_str());
    fail_to("write a trace in " + directory, reason);
}

// The end of the file, or at the limit the oldest chunk that is large enough.
TraceFile::Slot TraceFile::take_slot(std::size_t size) {
    const auto oldest =
        std::ranges::find_if(reusable_, [size](const Slot& slot) { return slot.size >= size; });
    if (header_.size + size <= max_size_ || oldest == reusable_.end())
        return {header_.size, size, 0};
    const Slot slot = *oldest;
    reusable_.erase(oldest);
    header_.dropped_until_ns = std::max(header_.dropped_until_ns, slot.last_ns);
    return slot;
}

format::ChunkHeader* TraceFile::add_chunk(std::size_t least_size, std::size_t usual_size,
                                          std::uint32_t tid, std::uint64_t base_ns) {
    // Chunks of one size can take each other's place.
    if (max_size_ != 0) usual_size = std::min(max_size_ / 8, std::size_t{1} << 17);
    std::unique_lock lock(mutex_);
    const Slot slot = take_slot(whole_pages(std::max(least_size, usual_size)));
    const std::size_t size = slot.size;
    const bool reused = slot.offset < header_.size;
    const Descriptor file = open_file(path_, O_RDWR);
    const auto offset = static_cast<off_t>(slot.offset);
    int reason = within_size_limit(slot.offset + size)
                     ? posix_fallocate(file.get(), offset, static_cast<off_t>(size))
                     : EFBIG;
    void* place = reason == 0
                      ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), offset)
                      : MAP_FAILED;
    if (place == MAP_FAILED) {
        header_.stopped = reason = reason != 0 ? reason : errno;
        store_header(file.get(), header_);
        throw Error("cannot write {}: {}", path_, errno_text(reason));
    }
    if (!reused) header_.size += size;
    store_header(file.get(), header_);
    auto* chunk = static_cast<format::ChunkHeader*>(place);
    if (max_size_ != 0) {
        open_offsets_[chunk] = slot.offset;
    } else {
        last_chunk_ = chunk;
    }
    lock.unlock();

    // One call instead of a fault for each page. Old kernels refuse it, and take the faults.
    madvise(place, size, MADV_POPULATE_WRITE);
    if (reused) {
        // If the process is killed now, readers find an empty chunk.
        *reinterpret_cast<format::Byte*>(chunk + 1) = format::end_tag;
        std::atomic_ref(chunk->used).store(0, std::memory_order_release);
        std::memset(chunk + 1, 0, size - sizeof *chunk);
    }
    *chunk = {chunk->magic, static_cast<std::uint32_t>(size), tid, 0, base_ns};
    std::atomic_thread_fence(std::memory_order_release);
    chunk->magic = format::chunk_magic;
    return chunk;
}

void TraceFile::close_chunk(format::ChunkHeader* chunk, std::size_t used, std::uint64_t last_ns) {
    const std::size_t size = chunk->size;
    chunk->hash = chunk_hash(*chunk, {reinterpret_cast<const char*>(chunk + 1), used});
    std::atomic_ref(chunk->used).store(static_cast<std::uint32_t>(used), std::memory_order_release);
    {
        const std::lock_guard lock(mutex_);
        const std::size_t kept = whole_pages(sizeof *chunk + used);
        if (last_chunk_ == chunk && kept < size) {
            const Descriptor file(open(path_.c_str(), O_RDWR | O_CLOEXEC));
            chunk->size = static_cast<std::uint32_t>(kept);
            header_.size -= size - kept;
            // If this fails, zeros remain, which readers pass over.
            [[maybe_unused]] const bool shrunk =
                store_header(file.get(), header_) &&
                ftruncate(file.get(), static_cast<off_t>(header_.size)) == 0;
        }
        if (last_chunk_ == chunk) last_chunk_ = nullptr;
        if (const auto open = open_offsets_.extract(chunk);
            open && chunk->tid != format::lasting_notes_tid)
            reusable_.push_back({open.mapped(), size, last_ns});
    }
    munmap(chunk, size);
}

bool TraceFile::keep_note(format::NoteKind kind, std::string_view payload) {
    using enum format::NoteKind;
    if (max_size_ == 0 || kind == command || kind == injected) return false;
    const std::lock_guard lock(notes_mutex_);
    // A program may create objects without end.
    if ((kind == object || kind == build_log) && notes_total_ > max_size_ / 8) return false;
    const std::uint64_t now = system_time_ns();
    const std::size_t most = sizeof *notes_ + payload.size() + 4 * format::max_word_size;
    if (notes_ == nullptr || notes_used_ + most > notes_->size) {
        if (notes_ != nullptr) close_chunk(std::exchange(notes_, nullptr), notes_used_, now);
        notes_ = add_chunk(most, 0, format::lasting_notes_tid, notes_ns_ = now);
        notes_used_ = 0;
    }
    std::string body;
    format::append_number(body, now - std::exchange(notes_ns_, now));
    format::append_number(body, static_cast<Word>(kind));
    format::append_text(body, payload);
    auto* record = reinterpret_cast<format::Byte*>(notes_ + 1) + notes_used_;
    std::ranges::copy(body, record + 1);
    std::atomic_ref(*record).store(format::note_tag, std::memory_order_release);
    notes_used_ += 1 + body.size();
    notes_total_ += 1 + body.size();
    return true;
}

} // namespace clshim::record
