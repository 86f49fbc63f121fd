#include "cli/spool.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "core/settings/session.hpp"
#include "core/support/error.hpp"
#include "core/support/output.hpp"
#include "tracer/format/print.hpp"
#include "tracer/read/listing.hpp"
#include "tracer/record/destination.hpp"

namespace clshim::cli {
namespace {

constexpr int logger_pause_ms = 20;

void remove_spool(const std::string& directory) {
    std::error_code ignored;
    std::filesystem::remove_all(directory, ignored);
}

// It outlives a launcher that is killed, and goes on for processes that the program leaves behind.
void write_log(const std::string& directory, const Settings& settings, int launcher) {
    const TextOutput log(settings.value(option::log), [&] { session::mark_incomplete(settings); });
    read::Run run(directory, read::Run::Mode::consuming);
    read::Listing listing(run, {}, {.origins = false, .findings = false});
    const auto catch_up = [&] {
        const bool running = run.catch_up();
        list(run, listing, [&](std::string_view text) { log.write(text); });
        return running;
    };
    for (pollfd ended{launcher, POLLIN}; poll(&ended, 1, logger_pause_ms) <= 0;) catch_up();
    // Processes that start from now on write the log themselves.
    unlink((directory + std::string(record::spool_is_logged)).c_str());
    if (catch_up()) {
        shutdown(launcher, SHUT_WR);
        close(STDERR_FILENO);
        while (catch_up()) poll(nullptr, 0, logger_pause_ms);
    }
    for (const std::string& problem : run.problems())
        say_warning("the log lacks calls: " + problem);
}

void name_calls_in_flight(const std::string& directory, int signal) {
    if (read::trace_files(directory).empty()) return;
    read::Run run(directory);
    while (const read::Item* item = run.next()) {
        if (item->is != read::Item::Is::call || item->call.returned || item->doubtful) continue;
        format::Line line;
        print_text(line, item->call);
        say_note(fmt::format("the program was ended by a signal ({}), and {}", strsignal(signal),
                             line.view()));
    }
}

} // namespace

Spool::Spool(const Settings& settings) {
    const std::string log = settings.value(option::log);
    if (log == "off") return;
    // Beside the session's directory, which goes when the launcher does.
    directory_ = settings.value(option::session) + ".spool";
    if (mkdir(directory_.c_str(), S_IRWXU) != 0)
        throw Error("cannot create {}: {}", directory_, errno_text());
    // /dev/stderr and its like are shared with the program's own output, whose order matters.
    // A trace with a size limit may drop calls before they are read.
    if (log != "-" && !log.starts_with("/dev/") && !log.starts_with("/proc/") &&
        std::filesystem::is_regular_file(log) && !settings.has(option::max_size))
        start_logger(settings);
}

void Spool::start_logger(const Settings& settings) {
    open_file(directory_ + std::string(record::spool_is_logged), O_WRONLY | O_CREAT);
    std::array<int, 2> ends{};
    const bool connected = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0;
    const pid_t child = connected ? fork() : -1;
    if (child < 0) throw Error("cannot start a process for the log: {}", errno_text());
    logger_ = Descriptor(ends[child == 0 ? 1 : 0]);
    close(ends[child == 0 ? 0 : 1]);
    if (child != 0) return;

    // Out of reach of the signals that end the program's process group.
    setsid();
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    try {
        write_log(directory_, settings, logger_.get());
    } catch (const std::exception& error) {
        say_warning(fmt::format("the log ends early: {}", error.what()));
        session::mark_incomplete(settings);
    }
    remove_spool(directory_);
    _exit(0);
}

Spool::~Spool() {
    if (!logger_ && !directory_.empty()) remove_spool(directory_);
}

Settings Spool::added_to(Settings settings) const {
    if (!directory_.empty()) settings.set(option::spool, {directory_});
    return settings;
}

void Spool::finish(int wait_status) {
    if (logger_) {
        shutdown(logger_.get(), SHUT_WR);
        for (char none = 0; ::read(logger_.get(), &none, 1) < 0 && errno == EINTR;) continue;
    } else if (!directory_.empty() && WIFSIGNALED(wait_status)) {
        try {
            name_calls_in_flight(directory_, WTERMSIG(wait_status));
        } catch (const Error& error) {
            say_warning(error.what());
        }
    }
}

} // namespace clshim::cli
