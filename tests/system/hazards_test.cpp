// Each scenario makes one mistake that no driver reports, and has a correct twin.
#include <gmock/gmock.h>

#include "tests/support/run.hpp"

namespace clshim::test {
namespace {

using testing::HasSubstr;

struct Hazard {
    std::string program;
    std::string scenario;
    std::string rule;
    std::string part; // Of the finding's text.
    bool needs_deep = false;
    bool mock_only = false;
};
void PrintTo(const Hazard& hazard, std::ostream* stream) { *stream << hazard.scenario; }

const std::string of_contents = "content_hazards";
const std::string of_order = "order_hazards";
const std::string of_host = "host_hazards";

const std::vector<Hazard> hazards{
    {of_contents, "other_half", "read-unwritten", "bytes 128 to 255 of buffer#1"},
    {of_contents, "through_copy", "read-unwritten", "bytes 150 to 249 of buffer#2"},
    {of_contents, "through_sub_buffer", "read-unwritten", "bytes 0 to 255 of buffer#1"},
    {of_contents, "between_rows", "read-unwritten", "clEnqueueReadBufferRect"},
    {of_contents, "image_corner", "read-unwritten", "image#1"},
    {of_contents, "mapped_fresh", "read-unwritten", "clEnqueueMapBuffer"},
    {of_contents, "size_in_elements", "read-partly-unwritten", "bytes 64 to 255"},
    {of_contents, "no_upload", "kernel-reads-unwritten", "argument 0 (char* in)"},
    {of_contents, "kernel_results", "stubbed-results", "--driver pocl", false, true},
    {of_contents, "svm_results", "stubbed-results", "clEnqueueSVMMap", false, true},
    {of_contents, "read_only_output", "kernel-writes-read-only", "argument 1 (char* out)"},
    {of_contents, "write_only_input", "kernel-reads-write-only", "argument 0 (char* in)"},
    {of_contents, "released_argument", "kernel-uses-released", "clReleaseMemObject"},
    {of_contents, "fill_mapped", "used-while-mapped", "mapped for reading"},
    {of_contents, "parent_mapped", "used-while-mapped", "mapped for writing"},
    {of_contents, "unmapped_behind_a_user_event", "used-while-mapped", "clEnqueueFillBuffer"},
    {of_contents, "mapped_twice", "released-while-mapped", "bytes 128 to 191"},

    {of_order, "by_finish", "unordered-commands", "clEnqueueFillBuffer on queue#2"},
    {of_order, "by_wait", "unordered-commands", "clEnqueueReadBuffer on queue#1"},
    {of_order, "by_other_thread", "unordered-commands", "independently"},
    {of_order, "by_later_blocking_call", "unordered-commands", "independently"},
    {of_order, "by_polling", "unordered-commands", "independently"},
    {of_order, "by_callback", "unordered-commands", "independently"},
    {of_order, "by_marker_and_barrier", "unordered-commands", "independently"},
    {of_order, "marker_is_no_barrier", "unordered-commands", "out of order"},
    {of_order, "wrong_event", "unordered-commands", "writes bytes 0 to 127"},
    {of_order, "one_of_many_forgotten", "unordered-commands", "writes bytes 0 to 15"},
    {of_order, "interleaved_rows", "unordered-commands", "rows within"},
    {of_order, "user_event_after_finish", "unordered-commands", "clEnqueueCopyBuffer"},
    {of_order, "kernel_output_read", "unordered-commands", "somewhere in"},
    {of_order, "empty_launch", "unordered-commands", "somewhere in"},
    {of_order, "consumer_before_producer", "unordered-commands", "kernel \"k\""},
    {of_order, "kernels_on_halves", "unordered-kernels", "kernel \"k\""},
    {of_order, "finish_behind_user_event", "endless-wait", "clFinish"},
    {of_order, "blocking_read_behind_user_event", "endless-wait", "clEnqueueFillBuffer"},
    {of_order, "set_by_thread", "endless-wait", "each other thread"},
    {of_order, "set_by_callback", "endless-wait", "event#1"},

    {of_host, "one_array_twice", "host-memory-shared", "the 128 bytes"},
    {of_host, "replaced_on_one_array", "host-memory-shared", "buffer#1 and buffer#2"},
    {of_host, "address_of_vector", "host-memory-too-small", "1024 bytes"},
    {of_host, "past_the_pages", "host-memory-too-small", "not mapped"},
    {of_host, "storage_out_of_scope", "host-memory-gone", "out of scope"},
    {of_host, "one_byte_short", "host-memory-too-small", "only 255", true},
    {of_host, "inside_a_large_block", "host-memory-too-small", "only 255 of the 3145728", true},
    {of_host, "image_rows", "host-memory-too-small", "112 bytes", true},
    {of_host, "already_freed", "host-memory-gone", "has been freed", true},
    {of_host, "vector_grows", "host-memory-gone", "clCreateBuffer", true},
    {of_host, "source_reallocated", "host-memory-gone", "its source", true},
    {of_host, "source_unmapped", "host-memory-gone", "munmap", true},
    {of_host, "freed_after_release", "host-memory-gone", "the storage of buffer#1", true},
    {of_host, "freed_by_destructor_callback", "host-memory-gone", "clEnqueueFillBuffer", true},
    {of_host, "source_out_of_scope", "host-memory-gone", "has returned", true},
    {of_host, "freed_before_release", "host-memory-freed-early", "clReleaseMemObject", true},
    {of_host, "staging_reused", "host-memory-changed", "clEnqueueWriteBuffer", true},
    {of_host, "round_trip", "host-memory-changed", "clEnqueueWriteBuffer", true},
    {of_host, "filled_behind_a_user_event", "host-memory-changed", "256 bytes", true},
    {of_host, "storage_changed_directly", "host-memory-changed", "without a map", true},
    {of_host, "read_map_changed", "read-map-written", "clEnqueueMapBuffer", true},
};

Outcome run_scenario(const std::string& verb, const std::string& level, const std::string& name,
                     const Words& arguments) {
    return clshim(Words{verb, "--log", "off", "--check", level, "--", program(name)} + arguments,
                  {"ASAN_OPTIONS=detect_leaks=0"});
}

void expect_correct(const Outcome& outcome, const std::string& rule = "") {
    EXPECT_EQ(outcome.exit_code, 0) << outcome;
    for (const std::string& sign : Words{"clshim: error", "clshim: warning", '[' + rule + ']'})
        EXPECT_EQ(occurrences(outcome.err, sign), 0U) << outcome;
}

class Hazards : public testing::TestWithParam<Hazard> {
protected:
    static void expect_twins(const std::string& verb, const std::string& name, bool deep) {
        const Hazard& hazard = GetParam();
        const Outcome bug =
            run_scenario(verb, deep ? "deep" : "default", name, {hazard.scenario, "bug"});
        EXPECT_THAT(bug.err, HasSubstr('[' + hazard.rule + ']'));
        EXPECT_THAT(bug.err, HasSubstr(hazard.part));
        expect_correct(run_scenario(verb, "deep", name, {hazard.scenario, "ok"}), hazard.rule);
    }
};

TEST_P(Hazards, AreFoundOnTheMockAndOverPocl) {
    expect_twins("mock", GetParam().program, GetParam().needs_deep);
    if (!GetParam().mock_only) expect_twins("trace", GetParam().program, GetParam().needs_deep);
}
INSTANTIATE_TEST_SUITE_P(Each, Hazards, testing::ValuesIn(hazards));

class SanitizedHazards : public Hazards {};

TEST_P(SanitizedHazards, AreFoundWithTheSanitizersKnowledge) {
    expect_twins("mock", "address_" + of_host, true);
}
INSTANTIATE_TEST_SUITE_P(Each, SanitizedHazards, testing::ValuesIn([] {
                             auto of_host_memory = hazards;
                             std::erase_if(of_host_memory, [](const Hazard& each) {
                                 return each.program != of_host;
                             });
                             return of_host_memory;
                         }()));

TEST(HazardChecks, RealResultsNeedNoNoteAndStubbedOnesOnlyOne) {
    const Words scenario{"kernel_results", "bug"};
    expect_correct(run_scenario("trace", "default", of_contents, scenario), "stubbed-results");
    const Outcome stubbed = run_scenario("mock", "default", of_contents, scenario);
    EXPECT_EQ(occurrences(stubbed.err, "[stubbed-results]"), 1U) << stubbed;
}

TEST(HazardChecks, SayOnceWhatIsOffWithoutTheAllocatorLibrary) {
    const Outcome outcome =
        run({program(of_host), "staging_reused", "bug"},
            {"OCL_ICD_VENDORS=" + vendors, "CLSHIM_CHECK=deep", "CLSHIM_LOG=off"});
    EXPECT_EQ(occurrences(outcome.err, "cannot see this program's allocator"), 1U) << outcome;
    EXPECT_THAT(outcome.err, HasSubstr("[host-memory-changed]"));
}

TEST(HazardChecks, TheAllocatorLibrarySurvivesThreadsAndForks) {
    expect_correct(run_scenario("mock", "deep", of_host, {"busy_allocator"}));
}

TEST(HazardChecks, LongListsAndQueuesRaiseNoAlarm) {
    expect_correct(run_scenario("mock", "deep", of_order, {"crowded"}));
}

TEST(HazardChecks, MemoryFollowsLiveObjects) {
    constexpr long rounds = 10'000;
    const Outcome outcome =
        run_scenario("mock", "deep", of_order, {"growth", std::to_string(rounds)});
    expect_correct(outcome);
    EXPECT_LT(std::stol(outcome.out), rounds * 8) << "less than one pointer in each round";
}

} // namespace
} // namespace clshim::test
