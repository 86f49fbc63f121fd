#include "tracer/findings/findings_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

#include "core/support/error.hpp"
#include "tracer/findings/run_identity.hpp"

namespace clshim::findings {
namespace {

// Replacing the file must not replace a link to it.
std::string resolved(const std::string& path) {
    std::error_code failed;
    const auto target = std::filesystem::weakly_canonical(absolute_path(path), failed);
    return failed ? absolute_path(path) : target.string();
}

std::string hidden_beside(std::filesystem::path path) {
    return path.replace_filename('.' + path.filename().string() + ".run");
}

} // namespace

FindingsFile::FindingsFile(const Settings& settings)
    : path_(resolved(settings.value(option::findings))),
      format_(format_of(settings.value(option::findings))), ledger_path_(hidden_beside(path_)),
      ledger_(ledger_path_, run_identity(settings)) {}

void FindingsFile::begin() {
    // So that a message names this file and not the ledger.
    open_file(path_, O_WRONLY | O_CREAT | O_NONBLOCK);
    if (!std::filesystem::is_regular_file(path_))
        throw Error("the findings file {} must be a regular file", path_);
    const Descriptor locked = ledger_.lock();
    if (is_short()) rewrite(locked);
}

Counter& FindingsFile::add(const Entry& entry) {
    const Descriptor locked = ledger_.lock();
    const std::size_t before = ledger_.size();
    Counter& counter = ledger_.add(locked, entry);
    // Rewriting a long file for each finding would take quadratic time.
    if (is_short() || (ledger_.size() > before && !append(entry))) rewrite(locked);
    return counter;
}

void FindingsFile::refresh() { rewrite(ledger_.lock()); }

bool FindingsFile::is_short() const { return ledger_.size() <= 32; }

void FindingsFile::remove_ledger() const { unlink(ledger_path_.c_str()); }

void FindingsFile::rewrite(const Descriptor& locked) const {
    replace_file(path_, format_.document(ledger_.entries(locked)));
}

bool FindingsFile::append(const Entry& entry) const {
    const Descriptor file(open(path_.c_str(), O_WRONLY | O_CLOEXEC));
    const off_t end = lseek(file.get(), -static_cast<off_t>(format_.tail.size()), SEEK_END);
    if (end <= 0) return false;
    if (write_all(file.get(), format_.item(entry, false).append(format_.tail))) return true;
    // The disk is full: close the document where it ended before.
    if (ftruncate(file.get(), end) == 0 && lseek(file.get(), end, SEEK_SET) == end)
        write_all(file.get(), format_.tail);
    return false;
}

} // namespace clshim::findings
