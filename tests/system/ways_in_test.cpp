// Over PoCL, a program cannot tell by which way clshim came in.
#include <gmock/gmock.h>

#include "tests/support/run.hpp"

namespace clshim::test {
namespace {

struct Way {
    std::string name;
    Words variables;
};
void PrintTo(const Way& way, std::ostream* stream) { *stream << way.name; }

class ByVariables : public testing::TestWithParam<Way> {};

// PoCL sizes its memory by what is free at the time.
const Words steady_pocl{"POCL_MEMORY_LIMIT=1"};

TEST_P(ByVariables, ClinfoPrintsWhatItPrintsBare) {
    const Outcome bare = run({"clinfo"}, steady_pocl);
    ASSERT_THAT(bare.out, testing::HasSubstr("Portable Computing Language"));
    EXPECT_EQ(run({"clinfo"}, GetParam().variables + steady_pocl).out, bare.out);
}

INSTANTIATE_TEST_SUITE_P(
    WayIn, ByVariables,
    testing::Values(Way{"preload", {"LD_PRELOAD=" + library}},
                    Way{"layer", {"OPENCL_LAYERS=" + library}},
                    Way{"icd", {"OCL_ICD_VENDORS=" + vendors, "CLSHIM_DRIVER=pocl"}}));

} // namespace
} // namespace clshim::test
