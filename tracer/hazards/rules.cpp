#include "tracer/hazards/rules.hpp"

#include <array>

namespace clshim::hazards {

std::span<const findings::Rule* const> rules() {
    using namespace rule;
    static constexpr std::array all{
        &read_unwritten,          &read_partly_unwritten, &kernel_reads_unwritten,
        &stubbed_results,         &kernel_uses_released,  &kernel_writes_read_only,
        &kernel_reads_write_only, &used_while_mapped,     &released_while_mapped,
        &unordered_commands,      &unordered_kernels,     &endless_wait,
        &host_memory_shared,      &host_memory_too_small, &host_memory_gone,
        &host_memory_freed_early, &host_memory_changed,   &read_map_written,
    };
    return all;
}

} // namespace clshim::hazards
