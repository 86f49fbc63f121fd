#include "cli/child.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "core/support/process.hpp"

namespace clshim::cli {
namespace {

struct Pipe {
    Descriptor reading;
    Descriptor writing;

    Pipe() {
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0) throw Error("cannot make a pipe: {}", errno_text());
        reading = Descriptor(ends[0]);
        writing = Descriptor(ends[1]);
    }
    std::string read_to_end() {
        writing = Descriptor();
        std::string text;
        std::array<char, 4096> block{};
        for (ssize_t count = 0; (count = ::read(reading.get(), block.data(), block.size())) > 0;)
            text.append(block.data(), static_cast<std::size_t>(count));
        return text;
    }
};

} // namespace

pid_t start_program(const std::vector<std::string>& command, const Environment& environment,
                    const std::function<void()>& prepare) {
    const auto variables = environment.entries();
    const auto argv = c_strings(command);
    const auto envp = c_strings(variables);
    Pipe failure;
    // A fork would add a tenth to a short test, and posix_spawn cannot tie the child's life to
    // ours.
    const pid_t child = vfork();
    if (child == 0) {
        // Whoever kills the launcher outright, as time-outs do, means the program.
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        prepare();
        execvpe(argv[0], argv.data(), envp.data());
        const char reason = static_cast<char>(errno);
        write_all(failure.writing.get(), {&reason, 1});
        _exit(1);
    }
    if (child < 0) throw Error("cannot start a process: {}", errno_text());
    const std::string reason = failure.read_to_end();
    if (reason.empty()) return child;

    waitpid(child, nullptr, 0);
    const int code = static_cast<unsigned char>(reason[0]);
    const bool is_here =
        command[0].find('/') == std::string::npos && access(command[0].c_str(), X_OK) == 0;
    throw NotStarted{fmt::format("cannot run {}: {}{}", command[0], errno_text(code),
                                 is_here ? "; did you mean ./" + command[0] + '?' : ""),
                     code == ENOENT ? 127 : 126};
}

int run_program(const std::vector<std::string>& command, const Environment& environment) {
    sigset_t watched;
    sigset_t before;
    sigemptyset(&watched);
    for (const int signal : {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGALRM})
        sigaddset(&watched, signal);
    sigprocmask(SIG_BLOCK, &watched, &before);
    // If it is ignored, the child's status is lost.
    const sighandler_t on_child = std::signal(SIGCHLD, SIG_DFL);
    const pid_t child = start_program(command, environment, [&] {
        std::signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &before, nullptr);
    });

    int status = 0;
    while (waitpid(child, &status, WNOHANG) != child) {
        siginfo_t info{};
        // What the terminal sends has reached the whole process group already.
        if (sigwaitinfo(&watched, &info) > 0 && info.si_signo != SIGCHLD &&
            info.si_code <= SI_USER && info.si_pid != child)
            kill(child, info.si_signo);
    }
    return status;
}

void repeat_fatal_signal(int wait_status) {
    if (!WIFSIGNALED(wait_status)) return;
    // The launcher's core dump would replace the program's.
    prctl(PR_SET_DUMPABLE, 0);
    sigset_t fatal;
    sigemptyset(&fatal);
    sigaddset(&fatal, WTERMSIG(wait_status));
    std::signal(WTERMSIG(wait_status), SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
    raise(WTERMSIG(wait_status));
}

std::string in_child_process(const std::function<std::string()>& step) {
    Pipe result;
    const pid_t child = fork();
    if (child < 0) throw Error("cannot start a process: {}", errno_text());
    if (child == 0) {
        std::string answer;
        try {
            answer = step() + '+';
        } catch (const std::exception& error) {
            answer = std::string(error.what()) + '-';
        }
        write_all(result.writing.get(), answer);
        _exit(0);
    }
    std::string answer = result.read_to_end();
    int status = 0;
    waitpid(child, &status, 0);
    if (answer.empty())
        throw Error("the driver ended its process{}",
                    WIFSIGNALED(status) ? std::string(": ") + strsignal(WTERMSIG(status)) : "");
    const bool failed = answer.back() == '-';
    answer.pop_back();
    if (failed) throw Error("{}", answer);
    return answer;
}

} // namespace clshim::cli
