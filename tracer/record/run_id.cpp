#include "tracer/record/run_id.hpp"

#include <sys/random.h>

#include <ctime>

#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "tracer/format/layout.hpp"

namespace clshim::record {
namespace {

std::string variable(const char* name) {
    const char* value = getenv(name);
    return value != nullptr ? value : "";
}

std::string job_id() {
    // Open MPI's job number comes from a process id, and so repeats; its transport key is random.
    const std::string mpi = variable("PMIX_NAMESPACE") +
                            variable("OMPI_MCA_orte_precondition_transports") +
                            variable("PMI_KVSNAME");
    // Commands in a batch script share the job's id and are separate runs; those of one step are
    // one.
    const std::string step = variable("SLURM_STEP_ID");
    const bool from_mpirun = !variable("OMPI_COMM_WORLD_SIZE").empty();
    if (!from_mpirun && !step.empty() && variable("SLURM_STEP_NUM_TASKS") != "1") {
        return fmt::format("slurm-{}.{}", std::atoll(variable("SLURM_JOB_ID").c_str()),
                           std::atoll(step.c_str()));
    }
    return mpi.empty() ? ""
                       : fmt::format("mpi-{:012x}", format::hash(mpi.data(), mpi.size()) >> 16);
}

} // namespace

std::string run_id(const Settings& settings) {
    std::string chosen = settings.value(option::run);
    if (chosen.find('/') != std::string::npos || chosen.starts_with('.') || chosen.size() > 200) {
        throw Error("the run id '{}' has to be a plain file name", chosen);
    }
    if (chosen.empty()) chosen = job_id();
    if (!chosen.empty()) return chosen;

    const time_t now = time(nullptr);
    tm utc{};
    std::array<char, 32> stamp{};
    strftime(stamp.data(), stamp.size(), "%Y%m%d-%H%M%S", gmtime_r(&now, &utc));
    std::uint32_t unique = 0;
    if (getentropy(&unique, sizeof unique) != 0)
        throw Error("cannot make a run id: {}", errno_text());
    return fmt::format("{}-{:08x}", stamp.data(), unique);
}

const std::string& run_directory(const Settings& settings) {
    // A new id is made only once, so that the trace and the capture are filed together.
    static const auto* const directory =
        new std::string(absolute_path(settings.value(option::output)) + '/' + run_id(settings));
    make_directories(*directory);
    return *directory;
}

std::string job_rank() {
    for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"}) {
        if (std::string rank = variable(name); !rank.empty()) return rank;
    }
    return "";
}

} // namespace clshim::record
