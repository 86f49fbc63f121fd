#include "tracer/record/trace_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <atomic>

#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"
#include "tracer/format/description.hpp"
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

TraceFile::TraceFile(const std::string& directory) {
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
    if (file && write_all(file.get(), start)) return;
    const int reason = errno;
    if (file) unlink(path_.c_str());
    throw Error("cannot write a trace in {}: {}", directory, errno_text(reason));
}

format::ChunkHeader* TraceFile::add_chunk(std::size_t least_size, std::uint32_t tid,
                                          std::uint64_t base_ns) {
    const std::size_t size = whole_pages(least_size);
    std::unique_lock lock(mutex_);
    const Descriptor file = open_file(path_, O_RDWR);
    const auto offset = static_cast<off_t>(header_.size);
    int reason = within_size_limit(header_.size + size)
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
    header_.size += size;
    store_header(file.get(), header_);
    auto* chunk = static_cast<format::ChunkHeader*>(place);
    last_chunk_ = chunk;
    lock.unlock();

    // One call instead of a fault for each page. Old kernels refuse it, and take the faults.
    madvise(place, size, MADV_POPULATE_WRITE);
    *chunk = {{}, static_cast<std::uint32_t>(size), tid, 0, base_ns};
    std::atomic_thread_fence(std::memory_order_release);
    chunk->magic = format::chunk_magic;
    return chunk;
}

void TraceFile::close_chunk(format::ChunkHeader* chunk, std::size_t used) {
    const std::size_t size = chunk->size;
    chunk->hash = chunk_hash(*chunk, static_cast<std::uint32_t>(used));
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
    }
    munmap(chunk, size);
}

} // namespace clshim::record
