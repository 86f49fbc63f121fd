// Programs that others wrote run on the mock.
#include <filesystem>

#include <gmock/gmock.h>

#include "tests/support/run.hpp"

namespace clshim::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string output_on(const std::string& device, const Words& command) {
    const Outcome outcome = clshim(Words{"mock", "--device", device, "--"} + command);
    EXPECT_EQ(outcome.exit_code, 0) << outcome;
    return outcome.out;
}

Words script(const std::string& name) {
    return {python, SOURCE_DIR "/tests/programs/clients/" + name};
}

TEST(MockPrograms, ClinfoMeetsNoErrorWithOrWithoutTheLauncher) {
    const std::string launched = output_on("generic-gpu", {"clinfo"});
    const Outcome alone = run({"clinfo"}, {"OCL_ICD_VENDORS=" + vendors, "CLSHIM_LOG=off"});
    for (const std::string& text : {launched, alone.out}) {
        EXPECT_THAT(text, HasSubstr("clshim generic GPU"));
        EXPECT_THAT(text, Not(HasSubstr(": error")));
    }
}

// The lines of clinfo --raw, other than those that withheld extensions change.
Words comparable(const std::string& raw) {
    Words kept = lines(raw);
    std::erase_if(kept, [](const std::string& line) {
        return testing::Value(line,
                              testing::ContainsRegex("_EXTENSIONS|_SEMAPHORE_|_EXTERNAL_MEMORY_"));
    });
    return kept;
}

TEST(MockPrograms, ClinfoShowsTheH200AsTheRealOneDoes) {
    EXPECT_EQ(comparable(output_on("nvidia-h200", {"clinfo", "--raw"})),
              comparable(contents(SOURCE_DIR "/tests/data/clinfo/nvidia-h200.raw.txt")));
}

TEST(MockPrograms, PyOpenClReadsBackWhatItUploaded) {
    EXPECT_EQ(output_on("generic-gpu", script("by_pyopencl.py")), "[0 1 2 3]\n");
}

TEST(MockPrograms, ClpeakRunsToItsEnd) {
    // clpeak sizes its buffers by the device's memory.
    const Scratch scratch;
    const std::string small = scratch.write(
        "small.profile",
        "clshim_profile = 1\nextends = generic-gpu\nCL_DEVICE_MAX_MEM_ALLOC_SIZE = 32 MiB\n");
    const std::string text = output_on(small, {"clpeak"});
    EXPECT_THAT(text, HasSubstr("Kernel launch latency"));
    EXPECT_THAT(text, Not(testing::ContainsRegex("skipped|\\(-[0-9]+\\)")));
}

TEST(MockPrograms, ClblastMultipliesWithAndWithoutInlinePtx) {
    for (const char* device : {"generic-gpu", "nvidia-h200"})
        EXPECT_EQ(output_on(device, script("clblast_gemm.py")), "0\n0\n") << device;
}

TEST(MockPrograms, OpenCvFiltersOnUMats) {
    EXPECT_EQ(output_on("generic-gpu", script("opencv_filters.py")), "True (128, 128) True\n");
}

// docs/mock.md gives the reasons.
const Words piglit_failures{"cl-api-create-program-with-binary", "cl-api-get-command-queue-info",
                            "cl-api-get-device-info"};

TEST(MockPrograms, PiglitsApiTestsPass) {
    Words failed;
    std::size_t count = 0;
    for (const std::string& path : lines(run({"dpkg-query", "--listfiles", "piglit"}).out)) {
        const std::string name = std::filesystem::path(path).filename();
        if (!name.starts_with("cl-api-")) continue;
        ++count;
        if (!clshim({"mock", "--", path}).out.ends_with("PIGLIT: {\"result\": \"pass\" }\n"))
            failed.push_back(name);
    }
    EXPECT_GE(count, 43U);
    EXPECT_THAT(failed, testing::IsSubsetOf(piglit_failures));
}

} // namespace
} // namespace clshim::test
