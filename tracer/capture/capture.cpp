#include "tracer/capture/capture.hpp"

#include <unistd.h>

#include "core/model/lock.hpp"
#include "core/settings/session.hpp"
#include "core/support/error.hpp"
#include "core/support/output.hpp"
#include "tracer/capture/parts.hpp"
#include "tracer/record/run_id.hpp"

namespace clshim::capture {
namespace {

struct Destination {
    const Settings& settings;
    std::string path;
    std::atomic<bool> stopped = false;
};
constinit Destination* destination = nullptr;

} // namespace

const Settings& capture_settings() { return destination->settings; }

void store(const std::function<void(Batch&)>& add) {
    if (destination->stopped) return;
    try {
        Batch batch(of_this_process<results::Writer>(destination->path));
        add(batch);
        batch.commit();
    } catch (const std::exception& error) {
        if (destination->stopped.exchange(true)) return;
        say_error(fmt::format("the capture ends here, and lacks later launches: {}", error.what()));
        session::leave_word(destination->settings, session::lacks_results);
    }
}

void install(Pipeline& pipeline, const Settings& settings) {
    destination = new Destination{
        settings, fmt::format("{}/{}", record::run_directory(settings), results::file_name)};
    add_device_stages(pipeline);
    add_zeroing_stages(pipeline);
    add_program_stages(pipeline);
    add_gate_stages(pipeline);
    add_turn_stages(pipeline);
    add_order_stages(pipeline);
    add_launch_stages(pipeline);
    add_job_stages(pipeline);
}

} // namespace clshim::capture
