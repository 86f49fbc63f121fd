#include "cli/sweep_runs.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <list>

#include "cli/child.hpp"
#include "cli/launch.hpp"
#include "core/settings/session.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"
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
        const std::array streams{open_file("/dev/null", O_RDONLY), output_file("stdout"),
                                 output_file("stderr")};
        leader_ =
            start_program(plan.command, environment_for(settings_), [&] { set_apart(streams); });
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

    Descriptor output_file(std::string_view name) const {
        return open_file(path(name), O_WRONLY | O_CREAT | O_APPEND);
    }

    static void set_apart(const std::array<Descriptor, 3>& streams) {
        setpgid(0, 0);
        const rlimit no_core{};
        setrlimit(RLIMIT_CORE, &no_core);
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, nullptr);
        for (int number = 0; const Descriptor& stream : streams) dup2(stream.get(), number++);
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
