#include "core/support/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "core/support/error.hpp"
#include "core/support/files.hpp"

namespace clshim {
namespace {

struct ChildPipe {
    ChildPipe() {
        std::array ends{-1, -1};
        if (pipe2(ends.data(), O_CLOEXEC) == 0) {
            reading = above_standard_streams(Descriptor(ends[0]));
            writing = above_standard_streams(Descriptor(ends[1]));
        }
        if (!reading || !writing) throw Error("cannot create a pipe: {}", errno_text());
    }

    Descriptor reading;
    Descriptor writing;
};

std::vector<std::string> child_environment(std::vector<std::string> variables) {
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
        const std::string_view text = *entry;
        if (!text.starts_with("LD_PRELOAD=") && !text.starts_with("CLSHIM_"))
            variables.emplace_back(text);
    }
    return variables;
}

pid_t spawn_child(const ChildCommand& command, const std::array<int, 3>& streams) {
    const std::vector<std::string> environment = child_environment(command.variables);
    const std::vector<char*> argv = c_strings(command.arguments);
    const std::vector<char*> envp = c_strings(environment);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int number = 0;
    for (const int stream : streams) posix_spawn_file_actions_adddup2(&actions, stream, number++);
    if (!command.keep_descriptors)
        posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    // In a group of its own, the child outlives a Ctrl-C that the host chooses to survive.
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                              POSIX_SPAWN_SETPGROUP);

    pid_t pid = 0;
    const int reason = posix_spawn(&pid, argv[0], &actions, &attributes, argv.data(), envp.data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (reason != 0) throw Error("cannot run {}: {}", argv[0], errno_text(reason));
    return pid;
}

void feed_pipe(Descriptor& pipe, std::string_view& rest) {
    if (!pipe) return;
    const ssize_t count = write(pipe.get(), rest.data(), rest.size());
    if (count > 0) rest.remove_prefix(static_cast<std::size_t>(count));
    if (rest.empty() || (count < 0 && errno != EAGAIN && errno != EINTR)) pipe = Descriptor();
}

void drain_pipe(Descriptor& pipe, std::string& text) {
    std::array<char, 16384> block; // NOLINT(cppcoreguidelines-pro-type-member-init)
    while (pipe) {
        const ssize_t count = read(pipe.get(), block.data(), block.size());
        if (count > 0) {
            text.append(block.data(), static_cast<std::size_t>(count));
        } else if (count < 0 && errno == EAGAIN) {
            return;
        } else if (count == 0 || errno != EINTR) {
            pipe = Descriptor();
        }
    }
}

// Whether the child has ended.
bool collect_child(pid_t pid, int flags, std::optional<int>& status) {
    int value = 0;
    const auto found = TEMP_FAILURE_RETRY(waitpid(pid, &value, flags));
    if (found == pid) status = value;
    return found != 0;
}

} // namespace

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
    pointers.push_back(nullptr);
    return pointers;
}

ChildResult run_child(const ChildCommand& command) {
    // The input's reading end stays open here too, so that writing never raises SIGPIPE.
    ChildPipe input;
    ChildPipe output;
    ChildPipe errors;
    for (const Descriptor* ours : {&input.writing, &output.reading, &errors.reading})
        fcntl(ours->get(), F_SETFL, O_NONBLOCK);
    const pid_t pid =
        spawn_child(command, {input.reading.get(), output.writing.get(), errors.writing.get()});
    output.writing = Descriptor();
    errors.writing = Descriptor();

    std::string_view unsent = command.input;
    feed_pipe(input.writing, unsent);
    if (command.meanwhile) command.meanwhile();

    ChildResult result;
    bool ended = false;
    while (!ended && (output.reading || errors.reading)) {
        std::array<pollfd, 3> watched{{{input.writing.get(), POLLOUT},
                                       {output.reading.get(), POLLIN},
                                       {errors.reading.get(), POLLIN}}};
        // A process that another thread forked may hold the pipes open after the child has ended.
        constexpr int patience_ms = 100;
        if (poll(watched.data(), watched.size(), patience_ms) <= 0)
            ended = collect_child(pid, WNOHANG, result.status);
        feed_pipe(input.writing, unsent);
        drain_pipe(output.reading, result.output);
        drain_pipe(errors.reading, result.errors);
    }
    input.writing = Descriptor();
    if (!ended) collect_child(pid, 0, result.status);
    return result;
}

} // namespace clshim
