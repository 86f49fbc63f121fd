#include "cli/sweep_runs.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <list>

#include "cli/environment.hpp"
#include "cli/launch.hpp"
#include "core/settings/session.hpp"
#include "core/support/error.hpp"
#include "core/support/output.hpp"
#include "tracer/faults/fault.hpp"
#include "tracer/findings/ledger.hpp"

namespace clshim::cli {
namespace {

// A program that a fault sends into a loop may print without end.
std::string start_of_file(const std::string& path) {
    std::string text(1 << 20, '\0');
    std::ifstream file(path, std::ios::binary);
    file.read(text.data(), static_cast<std::streamsize>(text.size()));
    return text.substr(0, static_cast<std::size_t>(file.gcount()));
}

// A trial's program, in a process group of its own that ends with this object.
class Running {
public:
    Running(const TrialPlan& plan, Trial& trial)
        : trial_(trial), settings_(plan.settings), session_(settings_) {
        std::vector<std::string> wanted{std::string(faults::survey_fault)};
        if (!trial.fault.empty()) wanted.push_back(trial.fault);
        settings_.set(option::fail, wanted);
        const auto variables = environment_for(settings_).entries();
        leader_ = fork();
        if (leader_ < 0) throw Error("cannot start a process: {}", errno_text());
        setpgid(leader_, leader_);
        if (leader_ == 0) become(plan.command, variables);
    }
    Running(const Running&) = delete;
    ~Running() { end_group(); }

    // Whether it has ended or run out of time, and the trial has its results.
    bool collect(std::chrono::duration<double> timeout) {
        siginfo_t ended{};
        // The leader is not collected yet, so that the group's id cannot become another's.
        waitid(P_PID, static_cast<id_t>(leader_), &ended, WEXITED | WNOHANG | WNOWAIT);
        trial_.duration = std::chrono::steady_clock::now() - start_;
        if (ended.si_pid == 0 && trial_.duration < timeout) return false;
        trial_.timed_out = ended.si_pid == 0;
        end_group();
        trial_.injected = session::has_word(settings_, faults::injected_word);
        trial_.output = start_of_file(path("stdout"));
        trial_.errors = start_of_file(path("stderr"));
        std::ifstream sites(path(faults::surveyed_sites));
        for (std::string site; std::getline(sites, site, '\0');) trial_.visits.insert(site);
        trial_.findings = findings::session_entries(settings_.value(option::session));
        return true;
    }

private:
    std::string path(std::string_view name) const {
        return fmt::format("{}/{}", settings_.value(option::session), name);
    }

    [[noreturn]] void become(std::vector<std::string> command,
                             std::vector<std::string> variables) const {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        const rlimit no_core{};
        setrlimit(RLIMIT_CORE, &no_core);
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, nullptr);
        constexpr int writing = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC;
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(open(path("stdout").c_str(), writing, S_IRUSR), STDOUT_FILENO);
        dup2(open(path("stderr").c_str(), writing, S_IRUSR), STDERR_FILENO);
        clearenv();
        for (std::string& variable : variables) putenv(variable.data());
        std::vector<char*> words(command.size() + 1);
        for (std::size_t i = 0; i < command.size(); ++i) words[i] = command[i].data();
        execvp(words[0], words.data());
        say_error(fmt::format("cannot run {}: {}", command[0], errno_text()));
        _exit(127);
    }

    void end_group() {
        if (leader_ <= 0) return;
        kill(-leader_, SIGKILL);
        kill(leader_, SIGKILL);
        waitpid(std::exchange(leader_, 0), &trial_.wait_status, 0);
    }

    Trial& trial_;
    Settings settings_;
    Session session_;
    pid_t leader_ = 0;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

void show_sweep_progress(std::size_t done, std::size_t total) {
    if (total < 2 || isatty(STDERR_FILENO) == 0) return;
    const std::string bar(30 * done / total, '#');
    standard_error().write(done == total ? "\r\x1b[K"
                                         : fmt::format("\r[{:30}] {}/{}", bar, done, total));
}

} // namespace

void run_trials(const TrialPlan& plan, std::vector<Trial>& trials) {
    sigset_t watched;
    sigemptyset(&watched);
    for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP}) sigaddset(&watched, signal);
    sigprocmask(SIG_BLOCK, &watched, nullptr);
    std::signal(SIGCHLD, SIG_DFL);

    std::list<Running> running;
    for (std::size_t started = 0, done = 0; done < trials.size();) {
        while (started < trials.size() && running.size() < plan.jobs)
            running.emplace_back(plan, trials[started++]);
        const timespec tick{0, 50'000'000};
        const int signal = sigtimedwait(&watched, nullptr, &tick);
        if (signal > 0 && signal != SIGCHLD) throw Error("the sweep was interrupted");
        done += running.remove_if([&](Running& each) { return each.collect(plan.timeout); });
        show_sweep_progress(done, trials.size());
    }
}

} // namespace clshim::cli
