#include "tracer/findings/ledger.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/support/error.hpp"
#include "tracer/findings/formats.hpp"

namespace clshim::findings {
namespace {

// The entry's text follows, padded with spaces so that the next counter is aligned.
struct RecordHead {
    std::uint64_t count;
    std::uint64_t text_size;
};

std::string padded(std::string text) {
    return text.append(sizeof(Counter) - 1 - text.size() % sizeof(Counter), ' ') += '\n';
}

bool read_at(int fd, void* bytes, std::size_t size, std::size_t position) {
    return pread(fd, bytes, size, static_cast<off_t>(position)) == static_cast<ssize_t>(size);
}

} // namespace

Ledger::Ledger(std::string path, std::string_view run)
    : path_(std::move(path)), header_(padded(fmt::format("clshim findings of {}\n", run))) {}

Descriptor Ledger::lock() {
    // It is opened anew each time, since the program may close any descriptor.
    Descriptor file = open_file(path_, O_RDWR | O_CREAT | O_NOFOLLOW);
    TEMP_FAILURE_RETRY(flock(file.get(), LOCK_EX));
    struct stat status {};
    fstat(file.get(), &status);
    if (status.st_nlink == 0) return lock();
    std::string found(header_.size(), '\0');
    if (status.st_size == 0) {
        if (!write_all(file.get(), header_)) fail_to("write " + path_, errno);
    } else if (!read_at(file.get(), found.data(), found.size(), 0) || found != header_) {
        // Not truncated: a process of that run may still have a counter mapped.
        if (unlink(path_.c_str()) != 0) throw Error("cannot replace {}: {}", path_, errno_text());
        return lock();
    }
    if (std::exchange(inode_, status.st_ino) != status.st_ino) {
        end_ = header_.size();
        records_.clear();
        positions_.clear();
    }
    read_new_records(file.get());
    return file;
}

// It stops at a record that a full disk cut short, and the next one is written over that.
void Ledger::read_new_records(int fd) {
    const auto file_size = static_cast<std::size_t>(lseek(fd, 0, SEEK_END));
    for (RecordHead head{}; read_at(fd, &head, sizeof head, end_) && head.text_size < file_size;) {
        std::string text(head.text_size, '\0');
        if (!read_at(fd, text.data(), text.size(), end_ + sizeof head)) return;
        auto entry = from_stored_text(text);
        if (!entry) return;
        remember(std::move(*entry), text.size());
    }
}

void Ledger::remember(Entry entry, std::size_t text_size) {
    positions_.emplace(entry.key(), end_);
    records_.push_back({std::move(entry), end_});
    end_ += sizeof(RecordHead) + text_size;
}

Counter& Ledger::add(const Descriptor& locked, const Entry& entry) {
    const auto known = positions_.find(entry.key());
    const bool is_new = known == positions_.end();
    const std::size_t position = is_new ? end_ : known->second;
    if (is_new) {
        const std::string text = padded(stored_text(entry));
        const RecordHead head{entry.count, text.size()};
        lseek(locked.get(), static_cast<off_t>(end_), SEEK_SET);
        if (!write_all(locked.get(),
                       std::string(reinterpret_cast<const char*>(&head), sizeof head) + text))
            throw Error("cannot write {}: {}", path_, errno_text());
        remember(entry, text.size());
    }
    // A mapping keeps its open file alive, and would keep the lock on it too.
    const Descriptor unlocked = open_file(path_, O_RDWR);
    const std::size_t within = position % static_cast<std::size_t>(getpagesize());
    void* page = mmap(nullptr, within + sizeof(Counter), PROT_READ | PROT_WRITE, MAP_SHARED,
                      unlocked.get(), static_cast<off_t>(position - within));
    if (page == MAP_FAILED) throw Error("cannot map {}: {}", path_, errno_text());
    auto& counter = *reinterpret_cast<Counter*>(static_cast<char*>(page) + within);
    if (!is_new) counter += entry.count;
    return counter;
}

std::vector<Entry> Ledger::entries(const Descriptor& locked) const {
    std::vector<Entry> all;
    for (const auto& [entry, position] : records_)
        read_at(locked.get(), &all.emplace_back(entry).count, sizeof(Counter), position);
    return all;
}

Ledger session_ledger(const std::string& directory) {
    return {directory + "/findings", "launcher"};
}

std::vector<Entry> session_entries(const std::string& directory) {
    if (access((directory + "/findings").c_str(), F_OK) != 0) return {};
    Ledger ledger = session_ledger(directory);
    return ledger.entries(ledger.lock());
}

} // namespace clshim::findings
