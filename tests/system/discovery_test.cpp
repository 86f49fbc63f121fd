// Finding drivers, and clshim's own files.
#include <gmock/gmock.h>

#include "tests/support/run.hpp"

namespace clshim::test {
namespace {

TEST(Discovery, ADriversWholeNameWinsOverAPartOfAnothers) {
    const Scratch scratch;
    scratch.write("maker-debug.icd", "libdebug.so\n");
    scratch.write("maker.icd", " \r\nlibrelease.so\r\n");
    const auto refusal = [&](const std::string& name) {
        return clshim({"devices", "capture", "--driver", name},
                      {"OCL_ICD_VENDORS=" + scratch.path()})
            .err;
    };
    EXPECT_THAT(refusal("maker"), testing::HasSubstr("the driver librelease.so"));
    EXPECT_THAT(refusal("debug"), testing::HasSubstr("the driver libdebug.so"));
}

TEST(Discovery, ALibraryWithARelativePathFindsItsCompilerFromAnotherDirectory) {
    const Outcome outcome =
        run({"env", "-C", BINARY_DIR, "LD_PRELOAD=./lib/libclshim.so", program("wanderer")},
            {"OCL_ICD_VENDORS=" + vendors});
    EXPECT_EQ(outcome.exit_code, 0) << outcome;
}

} // namespace
} // namespace clshim::test
