#include "core/support/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>

#include <spdlog/details/null_mutex.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>

#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"

namespace clshim {
namespace {

// spdlog's own sinks go through stdio, whose locks and buffers belong to the host program and do
// not survive its forks. They would also keep writing to a descriptor that the program has closed
// and reused for a file of its own.
class AppendingSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
public:
    AppendingSink(std::string path, std::function<void()> on_stop)
        : path_(std::move(path)), on_stop_(std::move(on_stop)) {
        if (path_ == "-") return;
        path_ = absolute_path(path_);
        reopen();
    }

private:
    void reopen() {
        const int fd = open_file(path_, O_WRONLY | O_CREAT | O_APPEND).release();
        inode_ = inode_of(fd);
        fd_ = fd;
    }

    static ino_t inode_of(int fd) {
        struct stat status {};
        return fstat(fd, &status) == 0 ? status.st_ino : 0;
    }

    void sink_it_(const spdlog::details::log_msg& message) override {
        const std::string_view text(message.payload.data(), message.payload.size());
        if (path_ == "-") {
            write_all(STDERR_FILENO, text);
            return;
        }
        if (failed_) return;
        try {
            if (inode_of(fd_) != inode_) reopen();
            if (!write_all(fd_, text)) throw Error("cannot write {}: {}", path_, errno_text());
        } catch (const Error& error) {
            if (failed_.exchange(true)) return;
            say_warning(fmt::format("{}; it ends here", error.what()));
            on_stop_();
        }
    }

    void flush_() override {}

    std::string path_;
    std::function<void()> on_stop_;
    std::atomic<int> fd_ = -1;
    std::atomic<ino_t> inode_ = 0;
    std::atomic<bool> failed_ = false;
};

void say(std::string_view level, std::string_view text) {
    standard_error().write(fmt::format("clshim: {}: {}\n", level, printable(text, true)));
}

} // namespace

TextOutput::TextOutput(const std::string& path, std::function<void()> on_stop)
    : logger_(std::make_unique<spdlog::logger>(
          "clshim", std::make_shared<AppendingSink>(path, std::move(on_stop)))) {}

TextOutput::~TextOutput() = default;

void TextOutput::write(std::string_view text) const {
    logger_->log(spdlog::level::info, spdlog::string_view_t(text.data(), text.size()));
}

const TextOutput& standard_error() {
    // Never destroyed: programs call OpenCL from atexit handlers and static destructors.
    static const auto* const output = new TextOutput("-");
    return *output;
}

void say_error(std::string_view text) { say("error", text); }
void say_warning(std::string_view text) { say("warning", text); }
void say_note(std::string_view text) { say("note", text); }

} // namespace clshim
